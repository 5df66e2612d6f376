"""What every route takes from a request: who is calling, and which page of a list they want."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from agent.desk import Desk

_bearer = HTTPBearer(auto_error=False, description="From `memento tokens create`, or the Settings page.")


def caller(request: Request, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> Desk:
    desk: Desk = request.app.state.desk
    if not given or not (person := desk.tokens.holder(given.credentials)):
        raise HTTPException(
            401, "Send a valid token, as `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"}
        )
    return desk.acting_as(person.name, person.role)


@dataclass
class _Paging:
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0
    limit: Annotated[int, Query(ge=1, le=200)] = 50

    def of(self, items: list[Any], total: int) -> dict[str, Any]:
        return {"items": items, "total": total, "offset": self.offset, "limit": self.limit}


Caller = Annotated[Desk, Depends(caller)]
Paging = Annotated[_Paging, Depends()]
Id = Annotated[str, Path(pattern="^[A-Za-z0-9]{1,64}$")]
Words = Annotated[str, Query(max_length=500)]
