"""From a name or a path to a game: a built-in one, a user's own, or one of OpenSpiel's."""

# ruff: noqa: F401
from sim.loading.faults import explain_error, explain_fault
from sim.loading.loader import files_read, game_files, is_own_bot, load_game
from sim.loading.names import built_in_names, is_own_game
from sim.loading.versions import our_version
