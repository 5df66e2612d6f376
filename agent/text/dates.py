"""Dates as providers and people write them."""

import re
from datetime import UTC, date, datetime

from dateutil import parser

from agent.errors import DeskError

_YEAR_FIRST = re.compile(r"\d{4}\D|\d{8}$")
_DOTTED = re.compile(r"\d\d?\.\s?\d\d?\.\s?\d{2,4}\b")


def typed_date(text: str) -> date:
    """A whole date in any usual spelling. One that could mean two days is refused."""
    text = text.strip()
    # Dotted dates are day first wherever they are used.
    orders = [False] if _YEAR_FIRST.match(text) else [True] if _DOTTED.match(text) else [False, True]
    try:
        # A part that is missing comes from the default, so two defaults reveal it.
        readings: list[set[date]] = [
            {parser.parse(text, default=default, dayfirst=order, ignoretz=True).date() for order in orders}
            for default in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
        ]
    except (ValueError, OverflowError):
        readings = [set(), {date.min}]
    if readings[0] != readings[1]:
        raise DeskError(f'"{text[:40]}" is not a whole date. Write it as YYYY-MM-DD.')
    if len(readings[0]) > 1:
        first, second = sorted(readings[0])
        raise DeskError(f'"{text}" could be {first} or {second}. Write it as YYYY-MM-DD.')
    return readings[0].pop()


def provider_date(value: object) -> date | None:
    """A date that cannot be read for certain counts as none."""
    try:
        return typed_date(str(value)) if value else None
    except DeskError:
        return None
