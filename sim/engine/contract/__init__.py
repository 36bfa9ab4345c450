"""What a game defines, and the types and helpers that it defines them with."""
