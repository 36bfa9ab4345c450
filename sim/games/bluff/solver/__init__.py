"""Proven bounds on two-player games, and the bot that plays the strategies behind them."""

from sim.engine import Bot
from sim.games.bluff.solver import bot
from sim.games.bluff.solver.book import write_book
from sim.games.bluff.solver.matches import solve

solved = Bot(bot.solved, book=write_book)

__all__ = ["solve", "solved"]
