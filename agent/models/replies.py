"""Reply schemas, and turning what a model wrote into one."""

import json
import re
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import json_repair
from pydantic import BaseModel, ValidationError

from agent.errors import StepError
from agent.text.clean import clean, shorten

R = TypeVar("R", bound=BaseModel)

_THINKING = re.compile(r"<(think|thinking)>.*?</\1>", re.DOTALL | re.IGNORECASE)
_THINKING_TAIL = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL | re.IGNORECASE)  # the template opened it
_THINKING_OPEN = re.compile(r"<think(?:ing)?>.*", re.DOTALL | re.IGNORECASE)
LONGEST_CAPPED = 240
_CAPS = {"string": {"maxLength": LONGEST_CAPPED}, "array": {"maxItems": 3}}


def parse(text: str, shape: type[R], *, capped: bool = False) -> R:
    found = _loaded(_THINKING.sub("", text))
    # Braces in a preamble are read as further objects; the reply is the last that fits.
    for candidate in reversed(found) if isinstance(found, list) else [found]:
        try:
            return shape.model_validate(_cleaned(candidate, capped))
        except ValidationError:
            continue
    raise StepError("The model's reply was not the JSON that was asked for.")


def spoken(text: str) -> str:
    """A reply in prose, without the model's thinking."""
    return _THINKING_TAIL.sub("", text).strip()


def _loaded(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)  # a lone tag inside sound JSON is what the reply is about, not thinking
    with suppress(ValueError, RecursionError):
        return json_repair.loads(_THINKING_OPEN.sub("", _THINKING_TAIL.sub("", text)))
    return None


def _cleaned(value: Any, capped: bool) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(item, capped) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item, capped) for item in value]
    if capped and isinstance(value, str) and len(value) >= LONGEST_CAPPED:  # the schema cut it, perhaps in mid-word
        return shorten(clean(value), LONGEST_CAPPED - 1)
    return clean(value).strip() if isinstance(value, str) else value


def schema(shape: type[BaseModel], limits: dict[str, dict[str, Any]], *, capped: bool = False) -> dict[str, Any]:
    """A strict JSON schema: inlined, closed, every field required.

    `limits` adds keywords by field name. `capped` bounds every string and list, which stops a small model's loops.
    """
    whole = _plain_schema(shape)

    def strict(part: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in part:
            part = whole["$defs"][part["$ref"].rsplit("/", 1)[1]]
        result: dict[str, Any] = {key: part[key] for key in ("type", "enum") if key in part}
        if capped and "enum" not in part:
            result |= _CAPS.get(part["type"], {})
        if "items" in part:
            result["items"] = strict(part["items"])
        if "properties" in part:
            fields = {name: strict(field) | limits.get(name, {}) for name, field in part["properties"].items()}
            result |= {"properties": fields, "required": list(fields), "additionalProperties": False}
        return result

    return strict(whole)


@cache
def _plain_schema(shape: type[BaseModel]) -> dict[str, Any]:
    return shape.model_json_schema()
