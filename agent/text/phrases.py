"""A report's fixed words, in each language that is recognised."""

_LANGUAGES = ("en", "de", "fr", "es", "it", "pt")
_PHRASES = {
    "answer": "Answer|Antwort|Réponse|Respuesta|Risposta|Resposta",
    "no_answer": "Not found in the sources.|In den Quellen nicht gefunden.|Introuvable dans les sources."
    "|No se encontró en las fuentes.|Non trovato nelle fonti.|Não encontrado nas fontes.",
    "findings": "Findings|Ergebnisse|Résultats|Hallazgos|Risultati|Resultados",
    "gaps": "Gaps|Lücken|Lacunes|Lagunas|Lacune|Lacunas",
    "contradictions": "Contradictions|Widersprüche|Contradictions|Contradicciones|Contraddizioni|Contradições",
    "sources": "Sources|Quellen|Sources|Fuentes|Fonti|Fontes",
    "unverified": "Unverified|Unbestätigt|Non vérifié|Sin verificar|Non verificato|Não verificado",
    "analyst": "The analyst's word|Angabe des Analysten|Selon l'analyste|Según el analista|Secondo l'analista"
    "|Segundo o analista",
    "calculation": "Calculated|Berechnet|Calculé|Calculado|Calcolato|Calculado",
    "model_made": "Model-made text|Modellerzeugter Text|Texte d'un modèle|Texto de un modelo|Testo di un modello"
    "|Texto de um modelo",
    "undated": "undated|undatiert|sans date|sin fecha|senza data|sem data",
    "not_found": "Not found|Nicht gefunden|Introuvable|No encontrado|Non trovato|Não encontrado",
    "failed": "Failed|Fehlgeschlagen|Échec|Fallido|Non riuscito|Falhou",
    "skipped": "Not researched|Nicht untersucht|Non étudié|Sin investigar|Non approfondito|Não pesquisado",
    "no_sources": "No source had anything on this question.|Keine Quelle enthielt etwas zu dieser Frage."
    "|Aucune source ne traite de cette question.|Ninguna fuente trata esta pregunta."
    "|Nessuna fonte tratta questa domanda.|Nenhuma fonte trata desta pergunta.",
    "cut_short": "The research ended early.|Die Recherche endete vorzeitig.|La recherche a été écourtée."
    "|La investigación terminó antes de tiempo.|La ricerca è terminata in anticipo.|A pesquisa terminou mais cedo.",
}


def phrases(language: str) -> dict[str, str]:
    position = _LANGUAGES.index(language) if language in _LANGUAGES else 0
    return {name: spellings.split("|")[position] for name, spellings in _PHRASES.items()}
