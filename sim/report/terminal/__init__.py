"""What the commands print. Nothing here imports a library for figures or pages."""
