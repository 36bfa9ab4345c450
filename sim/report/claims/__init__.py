"""Showing tested claims: in words, in figures, in the terminal and as pages."""
