"""Waiting out a provider's rate limit or short outage."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential_jitter

from agent.errors import TransientError

T = TypeVar("T")

LONGEST_ASKED_WAIT = 180
_backoff = wait_exponential_jitter(multiplier=0.5, max=8, jitter=0.5)


def patiently(call: Callable[[], T], seconds: float) -> T:
    """Retry for about `seconds`, or for longer when the provider says how long to wait."""

    def asked_wait(state: RetryCallState) -> float | None:
        error = state.outcome.exception() if state.outcome else None
        return error.retry_after if isinstance(error, TransientError) else None

    def wait(state: RetryCallState) -> float:
        return max(asked_wait(state) or 0, _backoff(state))

    def stop(state: RetryCallState) -> bool:
        if asked_wait(state) is not None and seconds:
            return state.idle_for + state.upcoming_sleep > LONGEST_ASKED_WAIT
        return (state.seconds_since_start or 0) + state.upcoming_sleep > seconds

    return Retrying(retry=retry_if_exception_type(TransientError), wait=wait, stop=stop, reraise=True)(call)


def retry_after(headers: Mapping[str, str]) -> float | None:
    try:
        return float(headers.get("retry-after", ""))
    except ValueError:
        return None
