"""A PDF's text, page by page."""

import threading
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from agent.errors import SourceError
from agent.sources.formats.content import Content, assemble
from agent.text.clean import count
from agent.text.dates import provider_date

MOST_PAGES = 20_000
_pdfium = threading.Lock()  # the library is not thread-safe


def is_pdf(content: bytes) -> bool:
    return content[:1024].lstrip(b"\xef\xbb\xbf\x00 \t\r\n").startswith(b"%PDF-")


def read(content: bytes) -> Content:
    import pypdfium2

    try:
        with _pdfium, closing(pypdfium2.PdfDocument(content)) as document:
            pages, about = len(document), document.get_metadata_dict()
            if pages > MOST_PAGES:
                raise SourceError(f"It has more than {MOST_PAGES:,} pages. Split it.")
            title = about["Title"] if about["Title"].lower() != "untitled" else ""
            found = assemble(_pages(document), title)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise SourceError("It is encrypted. Save a copy without the password.") from None
        raise SourceError("It is damaged, or not a PDF.") from None
    if not found.places:
        raise SourceError("It has no text: it is empty or scanned. Run it through text recognition (OCR) first.")
    if blank := pages - len(found.places):
        found.note = f"{found.note} No text on {count(blank, 'page')} of {pages:,}: blank or scanned.".strip()
    if not found.published:
        found.published, changed = (
            provider_date(about[key].removeprefix("D:")[:8]) for key in ("CreationDate", "ModDate")
        )
        found.modified = changed if changed != found.published else None
    return found


def _pages(document: Any) -> Iterator[tuple[str, str]]:
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            yield f"page {number + 1}", text.get_text_range().strip()
