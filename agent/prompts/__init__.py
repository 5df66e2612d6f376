"""One template a prompt. Lines of dashes divide the system part, any example turns and the user part.

A missing variable is an error.
"""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from agent.research.sheet import as_data

_FOLDER = Path(__file__).parent
_jinja = Environment(loader=FileSystemLoader(_FOLDER), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_jinja.filters["data"] = as_data


def render(name: str, **variables: Any) -> list[BaseMessage]:
    system, *turns = (part.render(variables).strip() for part in _parts(name))
    return [SystemMessage(system), *((AIMessage if at % 2 else HumanMessage)(text) for at, text in enumerate(turns))]


@cache
def _parts(name: str) -> list[Template]:
    return [_jinja.from_string(part) for part in (_FOLDER / f"{name}.jinja").read_text("utf-8").split("\n-----\n")]
