"""Typed records, SQL tables and the Chroma index. Internal: programs use `agent.desk`."""

__all__: list[str] = []
