"""`rulesweep check`: does a game keep the engine's contract?"""

from sim.check.findings import Findings
from sim.check.inspector import Inspector

__all__ = ["Findings", "Inspector"]
