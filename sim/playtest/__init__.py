"""A person at the table: what a seat may see, and the local page and terminal that show it."""
