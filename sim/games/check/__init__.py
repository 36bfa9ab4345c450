"""`rulesweep check`: does a game keep the engine's contract?"""

from sim.games.check.findings import Findings
from sim.games.check.inspector import Inspector

__all__ = ["Findings", "Inspector"]
