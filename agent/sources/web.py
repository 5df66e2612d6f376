"""One web search, over the providers that are set, within a run's scope."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import zip_longest

from agent.errors import ProviderError, SourceError
from agent.settings import Settings
from agent.sources import filters, pages, searxng, tavily
from storage.records import Exclusion, Scope, Source

MOST_RESULTS = 20
PAGES_DATED = 4


@dataclass
class Found:
    sources: list[Source] = field(default_factory=list)
    excluded: list[Exclusion] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def search(settings: Settings, scope: Scope, query: str, count: int) -> Found:
    """Raises if no provider answers. If one of two fails, the result carries a warning."""
    narrowed = scope.as_of or scope.only_sites or scope.blocked_sites
    providers: list[Callable[[], list[Source]]] = []
    if settings.uses_tavily:
        providers.append(lambda: tavily.search(settings, query, MOST_RESULTS if narrowed else count, scope))
    if settings.searxng_url:
        providers.append(lambda: searxng.search(settings, query, scope)[:MOST_RESULTS])
    found, rankings = Found(), []
    for provider in providers:
        try:
            rankings.append(provider())
        except ProviderError as error:
            found.warnings.append(str(error))
            if len(found.warnings) == len(providers):
                raise
    by_url: dict[str, Source] = {}
    for source in (source for rank in zip_longest(*rankings) for source in rank if source):
        by_url.setdefault(source.url, source)
    for source in _dated(settings, scope, list(by_url.values()), count):
        if excluded := filters.exclusion(scope, source):
            found.excluded.append(excluded)
        elif len(found.sources) < count:
            found.sources.append(source)
    return found


def _dated(settings: Settings, scope: Scope, results: list[Source], count: int) -> list[Source]:
    """Providers date few of their results. Under a cutoff the first undated ones are read, for the dates they state."""
    if not scope.as_of or settings.page_reader == "tavily":
        return results
    undated = [item for item in results[:count] if not item.published and filters.allows_site(scope, item.url)]

    def read(result: Source) -> Source:
        try:
            return pages.direct(settings, result.url, scope, result)
        except SourceError:
            return result

    with ThreadPoolExecutor(PAGES_DATED) as pool:
        whole = {page.url: page for page in pool.map(read, undated[:PAGES_DATED])}
    return [whole.get(result.url, result) for result in results]
