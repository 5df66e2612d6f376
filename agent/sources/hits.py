"""What a search returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from agent.sources.filters import OWN_SCHEMES
from agent.text.clean import clean, shorten
from agent.text.dates import provider_date
from storage.records import Source
from storage.sources import with_id

LONGEST_RESULT = 2_000_000


@dataclass(frozen=True)
class Hit:
    source: Source
    spans: tuple[tuple[int, int], ...] = ()  # the passages that matched; none means the whole text


def results(items: Iterable[Mapping[str, Any]], date_field: str) -> list[Source]:
    """A provider's results as sources. One with no address or no text is of no use."""
    found = []
    for item in items:
        url, text = clean(str(item.get("url") or "")), clean(str(item.get("content") or ""))[:LONGEST_RESULT]
        # The site lists let our own schemes through, so no result may pose as one.
        if url and text.strip() and not url.startswith(OWN_SCHEMES):
            title = shorten(clean(str(item.get("title") or url)), 200)
            published = provider_date(item.get(date_field))
            found.append(with_id(Source(id="", url=url, title=title, text=text, published=published, whole=False)))
    return found
