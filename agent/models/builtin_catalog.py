"""Which built-in models exist, and where they lie in the Hugging Face cache. Nothing here uses the network."""

from dataclasses import dataclass
from pathlib import Path

from agent.errors import ProviderError

AUTO = "auto"


@dataclass(frozen=True)
class Model:
    name: str
    repo: str
    file: str
    converted: bool = False  # the hub has safetensors only, so `file` is made here

    def folder(self, cache: Path) -> Path:
        return cache / f"models--{self.repo.replace('/', '--')}"

    def converted_path(self, cache: Path) -> Path:
        # Inside the repository's folder, so removing the model from the cache removes this too.
        return self.folder(cache) / "memento-desk" / self.file

    def find(self, cache: Path) -> Path | None:
        if self.converted:
            paths = [self.converted_path(cache)]
        else:
            paths = sorted(self.folder(cache).glob(f"snapshots/*/{self.file}"))
        return next((path for path in paths if path.is_file()), None)


QWEN = Model("Qwen3-4B", "Qwen/Qwen3-4B-GGUF", "Qwen3-4B-Q4_K_M.gguf")
SMOLLM = Model("SmolLM2-1.7B", "HuggingFaceTB/SmolLM2-1.7B-Instruct", "SmolLM2-1.7B-Q8_0.gguf", converted=True)

# For each choice, the models to try, best first.
CANDIDATES = {AUTO: (QWEN, SMOLLM), "qwen3-4b": (QWEN,), "smollm2-1.7b": (SMOLLM,)}
FALLBACK_NOTE = f"Hugging Face refused {QWEN.name}, so the smaller {SMOLLM.name} is used."
CACHED_NOTE = f"{QWEN.name} is not downloaded, so the smaller {SMOLLM.name} is used."


@dataclass(frozen=True)
class Weights:
    name: str
    path: Path
    note: str = ""


def default_cache() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def locate(choice: str, cache: Path) -> Weights | None:
    """The weights for a choice, or None if they must be downloaded first."""
    if choice not in CANDIDATES:
        return _own_file(choice)
    for rank, model in enumerate(CANDIDATES[choice]):
        if path := model.find(cache):
            return Weights(model.name, path, CACHED_NOTE if rank else "")
    return None


def _own_file(choice: str) -> Weights:
    remedy = "Choose another built-in model or a .gguf file in Settings."
    try:
        path = Path(choice).expanduser().absolute()
        if not path.is_file():
            raise ProviderError(f"There is no model file at {choice}. {remedy}")
        with path.open("rb") as file:
            magic = file.read(4)
    except (OSError, RuntimeError) as error:  # RuntimeError: "~name" of an unknown user
        raise ProviderError(f"The model file {choice} cannot be read ({error}). {remedy}") from error
    if magic != b"GGUF":
        raise ProviderError(f"{choice} is not a GGUF model file. {remedy}")
    return Weights(path.stem, path)
