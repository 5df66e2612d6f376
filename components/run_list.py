"""Past runs: finding, naming, rating, deleting and importing them."""

from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from agent.desk import DeskError
from agent.views import labels
from components.ask import open_run
from components.forms import dropdown
from components.paging import page_offset
from components.server import desk, may
from components.text import empty_state, part
from storage.runs import RunSummary

PAGE = 20
RATINGS = {"good": "Good", "poor": "Poor", "": "Not rated"}


def run_list() -> None:
    domains = desk().domains.names()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = st.text_input("Search", placeholder="Words in a title, question, answer or comment")
        choose = partial(st.selectbox, index=None, placeholder="Any", width=150)
        find = partial(
            desk().archive.find,
            words,
            domain_id=choose("Domain", domains, format_func=domains.__getitem__),
            status=choose("Status", labels.RUNS, format_func=lambda status: labels.RUNS[status][0]),
            rating=choose("Rating", RATINGS, format_func=RATINGS.__getitem__),
        )
        if may("analyst"):
            with dropdown("Import", "upload", "import-run") as form:
                form.field(st.file_uploader, "A run file, exported as JSON", type="json")
                form.submit("Import the run", _import, "Imported.")
    _, total = find(limit=0)
    if not total and desk().runs.summaries(1):
        empty_state("No run matches", "Try fewer words, or clear a filter.")
    elif not total:
        empty_state("No runs yet", "Ask a question on the Research page. It will be kept here.")
    rows = st.container()
    for run in find(offset=page_offset(total, PAGE, "runs"), limit=PAGE)[0]:
        with rows.container(border=True, horizontal=True, vertical_alignment="center", wrap=False, key=f"run-{run.id}"):
            part("run.row", run, domains[run.domain_id])
            if may("analyst"):
                _actions(run)
            if st.button("Open", key=f"open-{run.id}"):
                open_run(run.id)


def _actions(run: RunSummary) -> None:
    archive = desk().archive
    with dropdown("Rate", "thumbs_up_down", f"rate-{run.id}", type="tertiary") as form:
        choice = {"format_func": RATINGS.__getitem__, "default": run.rating}
        form.field(st.segmented_control, "How good was the research?", labels.RATINGS, **choice)
        form.field(st.text_area, "Comment", run.comment)
        form.submit("Save the rating", partial(archive.rate, run.id))
    with dropdown("Rename", "edit", f"rename-{run.id}", type="tertiary") as form:
        form.field(st.text_input, "Title", run.title, placeholder="Empty shows the question")
        form.submit("Save the title", partial(archive.rename, run.id))
    with dropdown("Delete", "delete", f"delete-{run.id}", type="tertiary") as form:
        part("muted", "The tree and its reports go for good. What it added to memory stays.")
        form.submit("Delete for good", partial(archive.delete, run.id), "Deleted.")


def _import(file: UploadedFile | None) -> None:
    if file is None:
        raise DeskError("Choose a run file first.")
    desk().reports.import_run(file.getvalue())
