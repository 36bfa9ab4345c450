"""Studies ask for games, read estimates and decide. They return data, which the report words."""
