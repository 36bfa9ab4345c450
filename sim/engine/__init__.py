"""The contract that a game keeps, and everything that a game file imports."""
