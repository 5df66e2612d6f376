"""Running a model's program in Monty, a Python with no files and no network, in a process of its own."""

from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from typing import Any

from pydantic_monty import CollectString, Monty, MontyCrashedError, MontyError, ResourceLimits

from agent.errors import SourceError
from agent.text.clean import clean, shorten

SECONDS = 5
MEGABYTES = 256
LONGEST_RESULT = 2000
_LIMITS: ResourceLimits = {"max_feed_duration_secs": SECONDS, "max_memory": MEGABYTES * 2**20, "max_suspensions": 100}
_TOO_SLOW = f"The calculation was stopped after {SECONDS} s."
_TOO_LARGE = f"The calculation needed more than {MEGABYTES} MB of memory, or printed too much."
_NO_FILES = "A calculation has no access to files, the network or the system."


def run(program: str, values: Mapping[str, Any], functions: Mapping[str, Callable[..., Any]], today: date) -> str:
    """What it printed, and the value of its last expression."""
    printed = CollectString(2**20)
    fixed: Any = {"datetime": datetime.combine(today, time()), "sleep": "zero", "random_start": {"seed": 0}}
    try:
        with Monty(request_timeout=4 * SECONDS) as pool, pool.checkout(limits=_LIMITS, os_policy=fixed) as session:
            value = session.feed_run(
                program, inputs=dict(values), external_lookup=dict(functions), print_callback=printed
            )
    except MontyCrashedError as error:
        raise SourceError(_TOO_SLOW if error.timed_out else _TOO_LARGE) from None
    except MontyError as error:
        raise SourceError(_explained(error.exception())) from None
    try:
        result = clean(f"{printed.output}{'' if value is None else _written(value)}").strip()
    except (ValueError, RecursionError):  # more digits or depth than Python will write
        result = " " * (LONGEST_RESULT + 1)
    if len(result) > LONGEST_RESULT:
        raise SourceError(f"The result has more than {LONGEST_RESULT:,} characters. Reduce it to what is asked.")
    if not result:
        raise SourceError("The calculation has no result. End it with an expression.")
    return result


def _explained(error: BaseException) -> str:
    said = shorten(clean(f"{type(error).__name__}: {error}"), 300)
    if isinstance(error, TimeoutError):
        return _TOO_SLOW
    if isinstance(error, MemoryError):
        return _TOO_LARGE
    if isinstance(error, OSError):
        return f"{_NO_FILES} ({said})"
    return f"The calculation failed. {said}"


def _written(value: Any) -> str:
    """As a report would give it: without quotes, and without the noise in a float's last digits."""
    if isinstance(value, float):
        return f"{value:.0f}" if 1e12 <= abs(value) < 1e21 else f"{value:.12g}"
    if isinstance(value, dict):
        return "; ".join(f"{_written(key)}: {_written(item)}" for key, item in value.items()) or "(nothing)"
    if isinstance(value, list | tuple | set):
        return "; ".join(map(_written, value)) or "(nothing)"
    return str(value)
