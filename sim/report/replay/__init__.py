"""Stored games, played again move by move."""

from sim.report.replay.page import Highlights, highlights

__all__ = ["Highlights", "highlights"]
