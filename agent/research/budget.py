"""What a run may spend, and what it has left."""

from agent.settings import Settings
from storage.records import Budget, Depth, Profile, Run

DEPTHS: dict[Depth, Budget] = {
    "quick": Budget(nodes=4, waves=2, steps=3, tokens=100_000, searches=8, seconds=10 * 60),
    "standard": Budget(nodes=12, waves=3, steps=5, tokens=350_000, searches=36, seconds=30 * 60),
    "deep": Budget(nodes=40, waves=5, steps=8, tokens=1_500_000, searches=160, seconds=120 * 60),
}


def profile(settings: Settings, model: str = "", planner_model: str = "") -> Profile:
    small = settings.uses_builtin_model
    return Profile(
        model=model or ("the built-in model" if small else settings.model),
        planner_model=planner_model or ("" if small else settings.planner_model),
        server="built in" if small else settings.model_host,
        search=settings.web_provider,
        embeddings=settings.embeddings,
        small=small,
        prompt_tokens=500 if small else min(settings.context_tokens // 4, 8000),
        reply_tokens=300 if small else min(settings.context_tokens // 4, 16_000),
    )


def searches_left(run: Run) -> int:
    return run.budget.searches - run.usage.searches - sum(ticket.searches for ticket in run.tickets)


def shortfall(run: Run, calls: int) -> str:
    """The cap that `calls` more model calls could break, counting the steps in flight. Nothing if none."""
    budget, used, most = run.budget, run.usage, run.profile
    if used.tokens + sum(ticket.tokens for ticket in run.tickets) + calls * most.call_tokens > budget.tokens:
        return "token"
    held = sum(ticket.dollars for ticket in run.tickets)
    if budget.dollars is not None and used.dollars + held + calls * (most.call_dollars or 0) > budget.dollars:
        return "money"
    return ""
