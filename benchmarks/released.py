"""The released engine, taken from the checkout's history and run in a process of its own."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

COMMIT = "1cfeb47dc9fb8255399c4ad4cb4de085a14e5d52"
ROOT = Path(__file__).parent.parent


def _unpack(folder: str) -> bool:
    try:
        line = ["git", "-C", str(ROOT), "archive", COMMIT, "sim"]
        archive = subprocess.run(line, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return False
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        files.extractall(folder)
    return True


@contextmanager
def released_engine() -> Iterator[Callable[..., Any] | None]:
    """`plain_cases.timed` as the release runs it, or None if the checkout lacks that commit."""
    with tempfile.TemporaryDirectory() as folder:
        if not _unpack(folder):
            yield None
            return
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "benchmarks.plain_cases"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join([folder, str(ROOT)])},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as child:
            assert child.stdin and child.stdout
            questions, answers = child.stdin, child.stdout
            if not Path(answers.readline().strip()).is_relative_to(folder):
                raise RuntimeError("the released engine did not start")

            def timed(*arguments: Any) -> Any:
                print(json.dumps(arguments), file=questions, flush=True)
                return json.loads(answers.readline())

            yield timed
