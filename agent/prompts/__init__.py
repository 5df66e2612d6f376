"""One template a prompt: the system part, a line of dashes, then the user part. A missing variable is an error."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from agent.research.sheet import as_data

_FOLDER = Path(__file__).parent
_jinja = Environment(
    loader=FileSystemLoader(_FOLDER), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_jinja.filters["data"] = as_data


def render(name: str, **variables: Any) -> list[BaseMessage]:
    system, user = (part.render(variables).strip() for part in _parts(name))
    return [SystemMessage(system), HumanMessage(user)]


@cache
def _parts(name: str) -> list[Template]:
    return [_jinja.from_string(part) for part in (_FOLDER / f"{name}.jinja").read_text("utf-8").split("\n-----\n")]
