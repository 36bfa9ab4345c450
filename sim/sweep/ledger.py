"""Which summaries, pages and figures are ours to replace: those that are still as we wrote them."""

import hashlib
import json
import logging
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter

from sim.inputs.errors import InputError
from sim.sweep import disk
from sim.sweep.batch_files import BatchFile

LEDGER = ".rulesweep-files.json"
OLD_LEDGER = ".written"  # of release 1, which noted only the names
PAGES = ("report.html", "report.md")
_FIXED = ("summary.json", "summary.csv", "claims.json", *PAGES)
_NAME = re.compile(rf"{'|'.join(map(re.escape, _FIXED))}|(figures|replays)/[^/\\:]+\.(png|html)")
_SEAL = b"<!-- rulesweep %b -->\n"
_OUR_HEAD = b"content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src"
_Digests = TypeAdapter(dict[str, list[str]])
_log = logging.getLogger("rulesweep")


class InTheWay(InputError):
    """A file has a name that we need, and is not ours to replace."""

    def __init__(self, path: Path, edited: bool = False, other: str = "--out") -> None:
        what = "has been changed since rulesweep wrote it" if edited else ""
        super().__init__(
            f"{path} {what or 'was not written by rulesweep'}, and is in the way; move or rename "
            f"it and run the same command, or choose another {other}"
        )


def _digest(content: bytes) -> str:
    """Git on Windows changes the ends of lines, which is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def plain_content(path: Path) -> bytes | None:
    """None unless it is a plain file that can be read. We never write a link."""
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return path.read_bytes()
    return None


def old_names(folder: Path) -> list[str] | None:
    """What release 1 wrote in a folder, or None if it has left no such list."""
    if (content := plain_content(folder / OLD_LEDGER)) is None:
        return None
    names = [name for name in content.decode(errors="replace").splitlines() if name]
    return names if all(map(_NAME.fullmatch, names)) else None


def has_ledger(folder: Path) -> bool:
    """Whether we have written to a folder before."""
    return (folder / LEDGER).exists() or old_names(folder) is not None


def _looks_like_a_run(folder: Path) -> bool:
    signs = (LEDGER, "run.json", f"played/{'[0-9]' * 6}.json")
    return any(any(folder.glob(sign)) for sign in signs) or bool(BatchFile.all_in(folder))


class Ledger:
    """The digests of what we wrote in a run's folder. Only the holder of its lock may change it.

    A digest is noted before its file is written, and that of the file's last content stays, so
    the file is known after a kill at any moment. A file that is probably ours but has no digest,
    as in a run of release 1, is set aside when its name is needed.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            noted = _Digests.validate_json((folder / LEDGER).read_bytes())
        except (OSError, ValueError):
            if (names := old_names(folder)) is None:  # a copy may have left out hidden files
                names = [*_FIXED] if _looks_like_a_run(folder) else []
            noted = {name: [] for name in names if os.path.lexists(folder / name)}
        self._digests = {name: each for name, each in noted.items() if _NAME.fullmatch(name)}

    def save(self) -> None:
        disk.write_whole(self.folder, LEDGER, json.dumps(self._digests, indent=1).encode())

    def _is_ours(self, name: str) -> bool:
        """An empty one is too: a power cut can leave that."""
        content = plain_content(self.folder / name) if name in self._digests else None
        return content is not None and (not content or _digest(content) in self._digests[name])

    def _is_unproven(self, name: str) -> bool:
        return self._digests.get(name) == [] and plain_content(self.folder / name) is not None

    def _is_free(self, name: str) -> bool:
        there = os.path.lexists(self.folder / name)  # also in other capitals, if the disk says so
        return not there or self._is_ours(name) or self._is_unproven(name)

    def check(self, names: Iterable[str]) -> None:
        """Refuse if any of these could not be written. A name that ends in / is a folder's."""
        for name in names:
            path = self.folder / name
            if name.endswith("/"):
                if os.path.lexists(path) and not path.is_dir():
                    raise InTheWay(path)
            elif not self._is_free(name):
                raise InTheWay(path, edited=name in self._digests)

    def free_name(self, name: str, taken: Iterable[str] = ()) -> str:
        """For a figure or a replay, which may as well have a number after its name."""
        barred = {each.casefold() for each in taken}
        names = (disk.numbered(Path(name), n).as_posix() for n in count(1))
        return next(n for n in names if n.casefold() not in barred and self._is_free(n))

    def _set_aside(self, names: list[str]) -> None:
        if places := [disk.set_aside(self.folder, name) for name in names]:
            more = f", with {len(places) - 1} more" * (len(places) > 1)
            message = "In case you had edited %s, it is kept as %s%s."
            _log.info(message, self.folder / names[0], places[0], more)

    def write(self, files: dict[str, bytes]) -> None:
        """All of them, or none if a user's file is in the way."""
        self.check(files)
        old = {name: plain_content(self.folder / name) for name in files}
        self._set_aside([n for n in files if self._is_unproven(n) and old[n] != files[n]])
        for name, content in files.items():
            self._digests[name] = [_digest(each) for each in (content, old[name]) if each]
        self.save()
        for name, content in files.items():
            disk.write_whole(self.folder, name, content)

    def remove(self, under: str = "") -> None:
        """All that is ours, or that in one subfolder. Nothing is removed beyond a link."""
        inside = self.folder.resolve()
        names = [
            name
            for name in self._digests
            if name.startswith(under)
            and (self.folder / name).parent.resolve().is_relative_to(inside)
        ]
        self._set_aside([name for name in names if self._is_unproven(name)])
        for name in names:
            if self._is_ours(name):
                disk.remove(self.folder, name)
            if not os.path.lexists(self.folder / name):
                del self._digests[name]
                if "/" in name:
                    disk.remove_if_empty((self.folder / name).parent)
        self.save()


def check_outputs(folder: Path, kind: str, pages: bool) -> None:
    """Refuse now if a run of this kind could not write what it finds."""
    names = {"sweep": ["summary.json", "summary.csv"], "claims": ["claims.json"], "bots": []}
    Ledger(folder).check([*names.get(kind, ["summary.json"]), *[*PAGES, "figures/"] * pages])


def write_lone_page(path: Path, page: str) -> None:
    """A page outside a run has no ledger, and so ends with its own digest."""
    if not path.parent.is_dir():
        raise InputError(f"{path} cannot be written, as there is no folder {path.parent}")
    content = page.encode()
    content += _SEAL % _digest(content).encode()
    if path.exists() and not path.is_dir() and not path.stat().st_size:
        return disk.fill(path, content)
    if os.path.lexists(path):
        old = (plain_content(path) or b"").replace(b"\r\n", b"\n")
        body, sealed, _ = old.rpartition(_SEAL.partition(b"%")[0])
        if not sealed and _OUR_HEAD in old[:1000]:  # of release 1, and perhaps edited
            _log.info("The old page is now %s.", disk.set_aside(path.parent, path.name))
        elif old != body + _SEAL % _digest(body).encode():
            raise InTheWay(path, edited=bool(sealed), other="name")
    disk.write_whole(path.parent, path.name, content)
