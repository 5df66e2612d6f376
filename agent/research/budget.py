"""What a run may spend, and what it has left."""

from collections.abc import Mapping

from agent.errors import DeskError
from agent.models import prices
from agent.settings import Settings
from storage.records import Budget, Depth, Profile, Run

DEPTHS: dict[Depth, Budget] = {
    "quick": Budget(nodes=4, waves=2, steps=3, tokens=100_000, searches=8, tool_calls=20, seconds=10 * 60),
    "standard": Budget(nodes=12, waves=3, steps=5, tokens=350_000, searches=36, tool_calls=60, seconds=30 * 60),
    "deep": Budget(nodes=40, waves=5, steps=8, tokens=1_500_000, searches=160, tool_calls=240, seconds=120 * 60),
}


def profile(settings: Settings, model: str = "", planner_model: str = "") -> Profile:
    small = settings.uses_builtin_model
    made = Profile(
        model=model or ("the built-in model" if small else settings.model),
        planner_model=planner_model or ("" if small else settings.planner_model),
        server="built in" if small else settings.model_host,
        search=settings.web_provider,
        embeddings=settings.embeddings,
        small=small,
        prompt_tokens=500 if small else min(settings.context_tokens // 4, 8000),
        reply_tokens=300 if small else min(settings.context_tokens // 4, 16_000),
    )
    costs = [
        prices.dollars(settings, name, 2 * made.prompt_tokens, made.reply_tokens)
        for name in (made.model, made.planner_model or made.model)
    ]
    made.call_dollars = None if None in costs else max(cost or 0 for cost in costs)
    return made


def searches_left(run: Run) -> int:
    return run.budget.searches - run.usage.searches - sum(ticket.searches for ticket in run.tickets)


def tool_calls_left(run: Run) -> int:
    return run.budget.tool_calls - run.usage.tool_calls - sum(ticket.tool_calls for ticket in run.tickets)


def shortfall(run: Run, calls: int) -> str:
    """The cap that `calls` more model calls could break, counting the steps in flight. Nothing if none."""
    budget, used, most = run.budget, run.usage, run.profile
    if used.tokens + sum(ticket.tokens for ticket in run.tickets) + calls * most.call_tokens > budget.tokens:
        return "token"
    held = sum(ticket.dollars for ticket in run.tickets)
    if budget.dollars is not None and used.dollars + held + calls * (most.call_dollars or 0) > budget.dollars:
        return "money"
    return ""


def spent(run: Run, *, searching: bool) -> str:
    """The cap that stops more research. It leaves enough for one more call, so that the run still ends in a report."""
    if run.usage.seconds >= run.budget.seconds:
        return "time"
    return shortfall(run, calls=2) or ("search" if searching and searches_left(run) <= 0 else "")


def capped(base: Budget, caps: Mapping[str, float]) -> Budget:
    for name, value in caps.items():
        whole = name in ("seconds", "dollars") or value % 1 == 0
        if name not in Budget.model_fields or not 0 < value < 1e12 or not whole:
            raise DeskError(f"The cap on {name} must be a positive number, and whole for a count.")
    return Budget.model_validate(base.model_dump() | dict(caps))


def check_priced(run: Run) -> None:
    if run.budget.dollars is not None and run.profile.call_dollars is None:
        raise DeskError(
            f"The price of {run.profile.model} is unknown, so a money cap cannot be kept."
            " Enter its price on the Settings page, or leave the cap empty."
        )
