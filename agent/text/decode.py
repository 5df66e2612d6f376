"""Bytes to text."""

import chardet

from agent.errors import SourceError


def decode(content: bytes) -> str:
    encoding = chardet.detect(content, max_bytes=len(content) or 1)["encoding"]
    if encoding is None:
        raise SourceError("It is not a text file.")
    return content.decode(encoding, errors="replace").removeprefix("\ufeff")
