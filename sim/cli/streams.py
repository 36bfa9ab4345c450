"""Making a real process's streams safe for whatever is printed."""

import codecs
import os
import sys
from contextlib import suppress

from sim.report.prose.text import ASCII


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end].translate(ASCII)
    return letters.encode("ascii", "backslashreplace").decode(), error.end


def _obey_control_codes() -> None:
    """Windows' classic console must be asked to, or `play` could not clear a secret off it."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        from ctypes import wintypes

        kernel, mode = ctypes.WinDLL("kernel32"), wintypes.DWORD()
        with suppress(OSError):
            console = wintypes.HANDLE(msvcrt.get_osfhandle(1))
            if kernel.GetConsoleMode(console, ctypes.byref(mode)):
                kernel.SetConsoleMode(console, mode.value | 0x4)  # virtual terminal processing


def prepare_streams(as_json: bool) -> None:
    """Spell out what a terminal cannot show, and keep all but a JSON document off its stream."""
    _obey_control_codes()
    if as_json:  # a game's C library or child process writes to descriptor 1, past sys.stdout
        with suppress(OSError):
            results = os.dup(1)
            os.dup2(2, 1)
            sys.stdout = os.fdopen(results, "w", encoding=getattr(sys.stdout, "encoding", "utf-8"))
    codecs.register_error("rulesweep", _spell)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="rulesweep")
