"""Pictures and sound as text, by a vision model and a transcription server."""

from agent.errors import NoModelError, ProviderError, SourceError, StepError
from agent.home import Home
from agent.models import replies
from agent.retry import patiently
from agent.text.clean import clean
from storage.records import MODEL_MADE

LONGEST_DESCRIPTION = 8000  # tokens


class Perception:
    def __init__(self, home: Home) -> None:
        self._home, self._settings = home, home.settings

    def seen_by(self) -> str:
        """The label of a description. Raises if nothing could write one."""
        if not (model := self._settings.seeing_model):
            raise NoModelError(
                "Reading a picture or a scanned page needs a vision model on the model server."
                " Set MEMENTO_VISION_MODEL, or enter one on the Settings page."
            )
        return f"{MODEL_MADE} description by {model}"

    def heard_by(self) -> str:
        settings = self._settings
        if not settings.transcription_model or (settings.uses_builtin_model and not settings.transcription_url):
            raise NoModelError(
                "Reading audio or video needs a transcription model. Set MEMENTO_TRANSCRIPTION_MODEL, and"
                " MEMENTO_TRANSCRIPTION_URL unless the model server has it, or enter them on the Settings page."
            )
        return f"{MODEL_MADE} transcript by {settings.transcription_model}"

    def describe(self, jpeg: bytes, name: str) -> str:
        from agent import prompts

        messages = prompts.with_picture(prompts.render("describe", file=name), jpeg)
        try:
            reply, _ = self._home.chat.send(
                "vision", messages, lambda client: client.invoke(messages, max_completion_tokens=LONGEST_DESCRIPTION)
            )
        except (ProviderError, StepError) as error:
            raise SourceError(str(error).replace("MEMENTO_MODEL ", "MEMENTO_VISION_MODEL ")) from error
        cut = "\n\n[The description was cut off here.]" * (reply.response_metadata.get("finish_reason") == "length")
        return clean(replies.spoken(str(reply.text))) + cut

    def transcribe(self, file_name: str, sound: bytes) -> str:
        import openai

        from agent.models.openai_errors import NO_KEY, explained

        settings, model = self._settings, self._settings.transcription_model
        if settings.transcription_url:  # the model server's key is not for another server
            own = {"openai_base_url": settings.transcription_url, "openai_api_key": settings.transcription_api_key}
            settings = settings.model_copy(update=own)
        key = (settings.openai_api_key or NO_KEY).get_secret_value()

        def call() -> str:
            url = settings.openai_base_url or None
            with (
                openai.OpenAI(api_key=key, base_url=url, timeout=600, max_retries=0) as client,
                explained(settings, model),
            ):
                return clean(client.audio.transcriptions.create(model=model, file=(file_name, sound)).text)

        try:
            return patiently(call, settings.retry_seconds)
        except (ProviderError, StepError) as error:
            said = str(error).replace("MEMENTO_MODEL ", "MEMENTO_TRANSCRIPTION_MODEL ")
            if settings.transcription_url:
                said = said.replace("OPENAI_BASE_URL", "MEMENTO_TRANSCRIPTION_URL").replace(
                    "OPENAI_", "MEMENTO_TRANSCRIPTION_"
                )
            raise SourceError(f"It was not transcribed. {said}") from error
