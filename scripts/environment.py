"""Create or update the checkout's .venv, then run a module in it.

Usage: environment.py EXTRAS MODULE [ARGUMENTS]... It needs only the standard library.
"""

import compileall
import fcntl
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STAMP = VENV / "installed"  # a digest of what it was made from, then the extras that it has


def install(extras: set[str], rebuild: bool) -> None:
    verb = "Updating" if VENV.exists() else "Creating"
    print(f"{verb} {VENV}. This happens once, and takes a minute or two.", file=sys.stderr)
    STAMP.unlink(missing_ok=True)
    target = f"{ROOT}[{','.join(sorted(extras))}]" if extras else str(ROOT)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    try:
        if rebuild:
            venv.create(VENV, clear=True, symlinks=True, with_pip=True)
        subprocess.run([*pip, "--editable", target], stdin=subprocess.DEVNULL, stdout=2, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not set up {VENV}: {error}")
    compileall.compile_dir(ROOT / "sim", quiet=2)  # as pip does for all but an editable package


def ensure(extras: set[str]) -> None:
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    place = hashlib.sha256(bytes(ROOT)).hexdigest()
    stamp = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    if stamp[:2] != [place, digest] or not extras <= set(stamp[2:]):
        extras |= set(stamp[2:])
        install(extras, rebuild=stamp[:1] != [place])
        STAMP.write_text(" ".join([place, digest, *sorted(extras)]))


def main(extras: str, *command: str) -> None:
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two first runs at once install once
        ensure(set(filter(None, extras.split(","))))
    # -P keeps a file in the user's folder, such as sim.py or random.py, from hiding a module.
    os.execv(PYTHON, [str(PYTHON), "-P", "-m", *command])


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
