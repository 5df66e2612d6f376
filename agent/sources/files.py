"""A file as a source: its text, title and date."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from pathlib import Path, PurePosixPath

from agent.errors import SourceError
from agent.text.clean import clean, shorten
from agent.text.dates import provider_date
from agent.text.decode import decode
from storage.records import Source
from storage.sources import identify

SUFFIXES = (".txt", ".md", ".markdown")
LARGEST_FILE = 100 * 2**20

_HEADING = re.compile(r"\A(?:\s*---\n.*?\n---\n)?\s*#+ +([^\n]+)", re.DOTALL)
_DATE_LINE = re.compile(r"^[*_ \t]*(?:date|published)[*_ ]*:[*_\"' \t]*(.+?)[*_\"' \t]*$", re.IGNORECASE | re.MULTILINE)


def gather(paths: Iterable[Path]) -> list[tuple[str, Path]]:
    """Files with their names in the library. A file from a folder is named by its path from that folder."""
    found: dict[Path, str] = {}
    for path in (path.expanduser().resolve() for path in paths):
        if not path.is_dir():
            found.setdefault(path, path.name)
            continue
        for file in sorted(path.rglob("*")):
            name = file.relative_to(path.parent)
            hidden = any(part.startswith((".", "~$")) for part in name.parts[1:])
            if file.is_file() and file.suffix.lower() in SUFFIXES and not hidden:
                found.setdefault(file, name.as_posix())
    uses = Counter(found.values())
    return [(name if uses[name] == 1 else "/".join(path.parts[-3:]), path) for path, name in found.items()]


def content_of(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise SourceError(f"It cannot be opened ({error.strerror}). Check the path.") from error


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise SourceError("It is larger than 100 MB. Split it.")


def read(name: str, content: bytes) -> Source:
    path = PurePosixPath(name)
    if path.suffix.lower() not in SUFFIXES:
        raise SourceError(f"This kind of file is not read. Use {', '.join(SUFFIXES)}.")
    _check_size(len(content))
    text = clean(decode(content))
    if not text.strip():
        raise SourceError("It is empty.")
    heading = _HEADING.match(text[:2000])
    title = shorten(heading[1] if heading else path.stem, 200)
    url, published = f"library:{name}", _stated_date(text)
    return Source(id=identify(url, text, published), url=url, title=title, text=text, published=published)


def _stated_date(text: str) -> date | None:
    line = _DATE_LINE.search(text[:1000])
    return provider_date(line[1]) if line else None
