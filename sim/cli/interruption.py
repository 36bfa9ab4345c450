"""Ctrl-C at any moment ends in one message. This is imported first, and so imports little."""

import os
import signal
import sys
import time

INTERRUPTED = 130
_MESSAGE = b"Interrupted. Any finished games are kept, and the same command goes on.\n"


class _Keyboard:
    unwinds = False  # whether a command is running, which has things to put away
    pressed = False


keyboard = _Keyboard()


def leave(status: int = INTERRUPTED) -> None:
    """At once, as a thread may be deep in the compiler or in a user's code."""
    try:
        if status == INTERRUPTED:
            os.write(2, _MESSAGE)
        sys.stdout.flush()
    finally:
        os._exit(status)


def leave_unless_heard() -> None:
    """After Ctrl-C, from another thread. The main one does not hear it while it is in a kernel."""
    time.sleep(1)
    if not keyboard.pressed:
        leave()


def _on_ctrl_c(*_: object) -> None:
    keyboard.pressed = True
    if keyboard.unwinds:
        raise KeyboardInterrupt
    leave()


def _on_unraisable(event: "sys.UnraisableHookArgs") -> None:
    """Python would print one that comes in a finalizer or a callback from C, and go on."""
    if issubclass(event.exc_type, KeyboardInterrupt):
        leave()
    sys.__unraisablehook__(event)


def listen() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # not under nohup or `&`
        signal.signal(signal.SIGINT, _on_ctrl_c)
        sys.unraisablehook = _on_unraisable
