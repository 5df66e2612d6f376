"""Bytes of any kind that we read, as text with a title, dates and places."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from agent.errors import SourceError
from agent.sources.formats import html, media, office, pdf, plain, tables
from agent.sources.formats.content import Content

if TYPE_CHECKING:
    from agent.models.perception import Perception

READERS: dict[str, Callable[[bytes], Content]] = {
    ".pdf": pdf.read,
    ".docx": office.word,
    ".pptx": office.slides,
    ".xlsx": tables.workbook,
    ".xlsm": tables.workbook,
    ".csv": tables.separated,
    ".tsv": tables.separated,
    ".html": html.read,
    ".htm": html.read,
    ".md": plain.read,
    ".markdown": plain.read,
    ".txt": plain.read,
}
OLD_OFFICE = (".doc", ".xls", ".ppt")
_MEDIA_TYPES = {
    "wordprocessingml": ".docx",
    "presentationml": ".pptx",
    "spreadsheetml": ".xlsx",
    "text/csv": ".csv",
    "html": ".html",
}


def of_file(content: bytes, name: str, perception: "Perception") -> Content:
    suffix = ".pdf" if pdf.is_pdf(content) else PurePosixPath(name).suffix.lower()
    if suffix in OLD_OFFICE:
        raise SourceError(f"It is in an old Office format. Save it as {suffix}x.")
    if suffix == ".pdf":
        return _read(lambda file: pdf.read(file, perception), content)
    if suffix in (*media.PICTURES, *media.RECORDINGS):
        reader = media.picture if suffix in media.PICTURES else media.recording
        return _read(lambda file: reader(file, name, perception), content)
    if suffix not in READERS:
        raise SourceError(
            "This kind of file is not read. Use PDF, Word, PowerPoint, Excel, CSV, HTML, Markdown, text, a picture,"
            " audio or video."
        )
    return _read(READERS[suffix], content)


def of_download(content: bytes, media_type: str, path: str, *, guess_date: bool) -> Content:
    """A PDF is known by its bytes, because servers name it anything."""
    suffix, media_type = PurePosixPath(path).suffix.lower(), media_type.lower()
    named = next((suffix for part, suffix in _MEDIA_TYPES.items() if part in media_type), "")
    textual = ".txt" if media_type.startswith(("text/", "application/json")) else ".html"
    suffix = ".pdf" if pdf.is_pdf(content) else named or (suffix if suffix in READERS else textual)
    if READERS[suffix] is html.read:
        return _read(lambda page: html.read(page, guess_date=guess_date), content)
    return _read(READERS[suffix], content)


def _read(reader: Callable[[bytes], Content], content: bytes) -> Content:
    if not content.strip():
        raise SourceError("It is empty.")
    found = reader(content)
    if not any(char.isalnum() for char in found.text):
        raise SourceError("It is empty: there is no text in it.")
    return found
