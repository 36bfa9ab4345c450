"""Guards against code of a game or a bot that hangs, exits, reads input or crashes its process."""
