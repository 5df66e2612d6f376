"""A report's numbered citations, and its fixed words in each language."""

from urllib.parse import quote, urlsplit

from agent.research.sheet import unique
from storage.records import Claim, Evidence, Report

_KEYS = ("answer", "not_found", "findings", "gaps", "contradictions", "sources", "unverified", "analyst", "undated")
_WORDS = {
    "en": "Answer|Not found in the sources.|Findings|Gaps|Contradictions|Sources|Unverified|The analyst's word|undated",
    "de": "Antwort|In den Quellen nicht gefunden.|Ergebnisse|Lücken|Widersprüche|Quellen|Unbestätigt"
    "|Angabe des Analysten|undatiert",
    "fr": "Réponse|Introuvable dans les sources.|Résultats|Lacunes|Contradictions|Sources|Non vérifié"
    "|Selon l'analyste|sans date",
    "es": "Respuesta|No se encontró en las fuentes.|Hallazgos|Lagunas|Contradicciones|Fuentes|Sin verificar"
    "|Según el analista|sin fecha",
    "it": "Risposta|Non trovato nelle fonti.|Risultati|Lacune|Contraddizioni|Fonti|Non verificato"
    "|Secondo l'analista|senza data",
    "pt": "Resposta|Não encontrado nas fontes.|Resultados|Lacunas|Contradições|Fontes|Não verificado"
    "|Segundo o analista|sem data",
}


class Citations:
    def __init__(self, report: Report) -> None:
        claims = [*report.claims, *filter(None, [report.answer])]
        self.evidence = unique(item for claim in claims for item in claim.evidence)
        self._numbers = {item.key: number for number, item in enumerate(self.evidence, 1)}
        self.words = dict(zip(_KEYS, _WORDS.get(report.language, _WORDS["en"]).split("|"), strict=True))

    def of(self, claim: Claim) -> list[int]:
        return sorted({self._numbers[item.key] for item in claim.evidence})

    def credit(self, item: Evidence) -> str:
        return credit(item, self.words["analyst"], self.words["undated"])


def credit(item: Evidence, analyst: str = "The analyst's word", undated: str = "undated") -> str:
    """Where a quote is from, in one line."""
    if item.kind == "analyst":
        return analyst
    return " · ".join(filter(None, [item.title, item.place, str(item.published or undated)]))


def link(url: str) -> str:
    """The address, fit to link to, if it is a web page."""
    try:
        on_web = urlsplit(url).scheme in ("http", "https")
    except ValueError:
        on_web = False
    return quote(url, safe=":/?#@!&+,;=%~") if on_web else ""
