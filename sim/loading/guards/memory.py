"""Telling that memory has run out, which few libraries report as a MemoryError."""

import re

from sim.loading.blame import raised_at

ADVICE = "Fewer --workers need less memory, and so do shorter games."
_SIGNS = {  # by the name of the error's class
    "RuntimeError": "can't start new thread",
    "ImportError": "failed to map segment|[Cc]annot allocate memory|paging file is too small",
    "PanicException": "could not spawn|can't spawn|failed to spawn|OutOfMemory",
}


def out_of_memory(error: BaseException) -> str | None:
    """What to say, if that is the cause of this error."""
    sign = _SIGNS.get(type(error).__name__)
    if not (isinstance(error, MemoryError) or (sign and re.search(sign, str(error)))):
        return None
    place = f" at {line}" if (line := raised_at(error)) else ""
    threads = " (or no more threads are allowed)" * ("thread" in str(error))
    kept = "Any finished games are kept, and the same command goes on."
    return f"memory ran out{place}{threads}. {kept} {ADVICE}"
