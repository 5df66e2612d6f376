"""Names for exported files that any file system and locale accepts."""

import re

from agent.text.words import fold
from storage.records import Run


def file_name(run: Run, suffix: str) -> str:
    slug = "-".join(re.findall(r"[a-z0-9]+", fold((run.title or run.question)[:200])))[:50].strip("-")
    return f"{slug or 'research'}-{run.id}.{suffix}"
