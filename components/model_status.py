"""What the user should know about the built-in model."""

import streamlit as st

from components.server import desk
from components.text import label, part

SMALL_MODEL = "It is small, and meant for trying things out: a strong model researches far better."


def download() -> None:
    """The download's progress, or its failure. Nothing once the model is there."""
    progress = desk().setup.model_progress()
    if progress and progress.state in ("downloading", "converting", "starting"):
        st.progress(progress.fraction or 0.0, label(f"{progress.message} {progress.note}"))
    elif progress and progress.state == "failed":
        part("note", progress.message, "bad", "The built-in model is not ready.")


@st.fragment(run_every=1)
def notice() -> None:
    if progress := desk().setup.model_progress():
        part("muted", f"No key is set, so the built-in model runs on this machine. {SMALL_MODEL} {progress.note}")
        download()
