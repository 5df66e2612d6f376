"""What a model call costs."""

from contextlib import suppress

from agent.settings import Settings


def dollars(settings: Settings, model: str, input_tokens: int, output_tokens: int) -> float | None:
    """By the settings, else by the host's list price, else by the model maker's. None if unknown."""
    if settings.uses_builtin_model:
        return 0.0
    if settings.price_input is not None and settings.price_output is not None:
        return (input_tokens * settings.price_input + output_tokens * settings.price_output) / 1e6
    from genai_prices import Usage, calc_price

    usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens)
    with suppress(LookupError):
        return float(calc_price(usage, model, provider_api_url=settings.openai_base_url).total_price)
    with suppress(LookupError):
        return float(calc_price(usage, model).total_price)
    return None
