"""Listing, proposing and reviewing memory."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from agent.api import shapes
from agent.api.requests import Caller, Id, Paging, Words
from agent.desk import Desk
from agent.facades import browse
from agent.facades.review import Decision
from agent.views import contract
from storage.entries import Entry, Kind, Status

router = APIRouter(prefix="/memory", tags=["memory"])


def _shown(desk: Desk, *entries: Entry) -> list[dict[str, Any]]:
    names = desk.domains.names()
    return [contract.entry(entry, names) for entry in entries]


@router.get("", response_model=shapes.Page[shapes.Entry])
def list_entries(
    desk: Caller,
    paging: Paging,
    domain: Words = "",
    words: Words = "",
    status: Status | None = None,
    kind: Kind | None = None,
) -> Any:
    """Newest first, from every domain unless one is named. With `words`, the total stops at 1,000."""
    found, total = desk.browse.find(
        browse.Query(domain, words, status=status, kind=kind, everywhere=not domain), paging.offset, paging.limit
    )
    return paging.of(_shown(desk, *found), total)


@router.post("", status_code=201, response_model=shapes.Entry)
def propose_entry(desk: Caller, new: shapes.NewEntry) -> Any:
    """It is pending until a reviewer approves it. Needs an analyst."""
    desk.domains.get(new.domain)  # a mistyped name must not make a domain
    return _shown(desk, desk.memory.add(**dict(new)))[0]


@router.get("/search", response_model=list[shapes.Entry])
def search_memory(desk: Caller, text: Annotated[str, Query(max_length=2000)], domain: Words = "") -> Any:
    """What a run would recall, best first."""
    return _shown(desk, *(found.entry for found in desk.memory.search(text, domain)))


@router.get("/{entry_id}", response_model=shapes.Entry)
def read_entry(desk: Caller, entry_id: Id) -> Any:
    return _shown(desk, desk.memory.get(entry_id))[0]


@router.get("/{entry_id}/history", response_model=shapes.Page[shapes.Version])
def entry_history(desk: Caller, entry_id: Id, paging: Paging) -> Any:
    versions, names = desk.memory.history(entry_id), desk.domains.names()
    return paging.of(
        [contract.version(item, names) for item in versions[paging.offset :][: paging.limit]], len(versions)
    )


@router.post("/{entry_id}/approve", response_model=shapes.Entry)
def approve_entry(desk: Caller, entry_id: Id, sent: shapes.Approval | None = None) -> Any:
    """Returns the entry that is now in force, once it is in Chroma. Needs a reviewer, as do the three below."""
    sent = sent or shapes.Approval()
    decision = Decision(
        entry_id, sent.version, sent.text, sent.kind, "replace" if sent.replaces else None, sent.replaces
    )
    return _shown(desk, *desk.review.approve([decision]))[0]


@router.post("/{entry_id}/reject", response_model=shapes.Entry)
def reject_entry(desk: Caller, entry_id: Id, sent: shapes.Reason | None = None) -> Any:
    return _shown(desk, *desk.memory.reject([entry_id], **dict(sent or {})))[0]


@router.post("/{entry_id}/retire", response_model=shapes.Entry)
def retire_entry(desk: Caller, entry_id: Id, sent: shapes.Reason | None = None) -> Any:
    return _shown(desk, desk.memory.retire(entry_id, **dict(sent or {})))[0]


@router.post("/{entry_id}/undo", response_model=shapes.Entry)
def undo_decision(desk: Caller, entry_id: Id) -> Any:
    return _shown(desk, *desk.memory.undo([entry_id]))[0]
