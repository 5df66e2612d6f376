"""A long text as passages, and the header of the table that a place in it belongs to."""

from agent.text.clean import shorten

_BREAKS = ["\n\n", "|\n", ". ", "。", "\n", " ", ""]


def passages(text: str) -> list[tuple[int, int]]:
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(_BREAKS, keep_separator="end", chunk_size=1000, chunk_overlap=0)
    spans, end = [], 0
    for chunk in splitter.split_text(text):
        start = text.index(chunk, end)
        end = start + len(chunk)
        spans.append((start, end))
    return spans


def header_at(text: str, position: int) -> str:
    """The first row of the Markdown table that has a later row here. Nothing elsewhere."""
    line = text.rfind("\n", 0, position) + 1
    if not text.startswith("|", line):
        return ""
    block = max(0, text.rfind("\n\n", 0, line))
    first = block if text.startswith("|", block) else text.index("\n|", block) + 1
    return shorten(text[first : text.index("\n", first)], 600) if first < line else ""
