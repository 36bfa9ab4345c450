"""From a name or a path to a game: a built-in one, a user's file, or one of OpenSpiel's."""

# ruff: noqa: F401
from sim.loading.faults import explain_error, explain_fault
from sim.loading.loader import built_in_names, files_read, game_files, is_own_bot, load_game
from sim.loading.versions import our_version
