"""The OpenAI client's errors, in words that say what to do."""

from collections.abc import Iterator
from contextlib import contextmanager

import openai
from pydantic import SecretStr

from agent.errors import ModelFaultError, ProviderError, StepError, TransientError
from agent.retry import retry_after
from agent.settings import Settings

NO_KEY = SecretStr("none")  # the client insists on a key; local servers ignore it


@contextmanager
def explained(settings: Settings, model: str) -> Iterator[None]:
    server = "The built-in model" if settings.uses_builtin_model else f"The model server at {settings.model_host}"
    try:
        yield
    except openai.APITimeoutError:
        raise TransientError(f"{server} did not answer in time. Try again, or raise MEMENTO_MODEL_TIMEOUT.") from None
    except openai.APIConnectionError:
        raise TransientError(f"{server} cannot be reached. Check that it is up, and check OPENAI_BASE_URL.") from None
    except openai.APIStatusError as error:
        said = error.body.get("message", "") if isinstance(error.body, dict) else error.body or ""
        detail = " ".join(settings.redact(str(said)).split())[:240].rstrip(".") or "no reason given"
        status = error.status_code
        if status in (401, 403):
            raise ProviderError(
                f"{server} refused the key ({status}). Set OPENAI_API_KEY, or enter the key on the Settings page."
            ) from None
        if status == 404:
            raise ProviderError(
                f"{server} has no model {model} (404). Check MEMENTO_MODEL and OPENAI_BASE_URL."
            ) from None
        if status == 402 or error.code == "insufficient_quota":
            raise ProviderError(
                f"{server} says that the account has no credit left. Add some, or change model."
            ) from None
        wait = retry_after(error.response.headers)
        if status == 429:
            raise TransientError(f"{server} is limiting requests (429: {detail}). Try again later.", wait) from None
        if status in (408, 409) or status >= 500:
            raise ModelFaultError(f"{server} is failing ({status}: {detail}). Try again later.", wait) from None
        if "response_format" in detail or "json_schema" in detail:
            raise ProviderError(
                f"{server} takes no JSON schema ({detail}). Set MEMENTO_STRUCTURED_OUTPUT to json_object or prompt."
            ) from None
        raise StepError(f"{server} refused a request ({status}: {detail}).") from None
    except (ValueError, TypeError, KeyError, AttributeError, IndexError):
        raise ProviderError(
            f"{server} did not reply in the OpenAI format. Check OPENAI_BASE_URL, which usually ends in /v1."
        ) from None
