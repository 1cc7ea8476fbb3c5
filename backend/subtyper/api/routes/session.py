"""A browser's owner token. A change of token keeps the earlier one, so that no work is stranded."""

from fastapi import APIRouter, Request, Response

from subtyper.api import access
from subtyper.api.access import Caller
from subtyper.api.schemas.common import EarlierToken, Session, SessionRequest
from subtyper.api.services import Server
from subtyper.jobs.failures import Failure
from subtyper.store.secrets import is_local_token, is_secret, new_secret, owner_of
from subtyper.store.store import Store

router = APIRouter(tags=["session"])

_EARLIER_COOKIE = "subtyper_earlier"
_MOST_EARLIER = 100  # a cookie holds 4,096 bytes


@router.get("/session")
def get_session(server: Server, caller: Caller, request: Request) -> Session:
    """The caller's token, to take to another computer, and those that this browser has used before."""
    return _session(server.store, caller.token, _earlier(request), access.has_key(server.settings, request))


@router.post("/session")
def set_session(body: SessionRequest, server: Server, caller: Caller, request: Request, response: Response) -> Session:
    """Keep an owner token, the access key or both in cookies. A caller with no token is given one."""
    has_key = access.has_key(server.settings, request)
    if body.access_key is not None:
        proof = access.key_proof(body.access_key)
        if not access.opens(server.settings, proof):
            raise Failure("bad_access_key", "That is not this server's access key.", 401)
        access.set_cookie(request, response, access.KEY_COOKIE, proof)
        has_key = True
    present, earlier = access.cookie_token(request), _earlier(request)
    token = present or caller.token or new_secret()
    if body.token is not None:
        token = access.checked_token(body.token.strip())
        if token not in (present, *earlier):
            _check_change(server.store, present, token, confirmed=body.confirm or not access.is_browser(request))
    if present and token != present:
        # One that owns nothing here is kept too: servers on one computer share their cookies.
        others = [other for other in (present, *earlier) if other != token]
        earlier = sorted(others, key=lambda other: not _count(server.store, other))[:_MOST_EARLIER]
        access.set_cookie(request, response, _EARLIER_COOKIE, ".".join(earlier))
    access.set_cookie(request, response, access.TOKEN_COOKIE, token)
    return _session(server.store, token, earlier, has_key)


def _check_change(store: Store, present: str | None, token: str, confirmed: bool) -> None:
    is_local, owned, left = is_local_token(store.folders.root, token), _count(store, token), _count(store, present)
    if not owned and not is_local:
        message = "That token owns nothing on this server, so nothing was changed. Check it for a wrong digit."
        raise Failure("unknown_token", message, 401)
    if not confirmed and (left or not is_local):
        earlier_work = f" Your present History ({_items(left)}) stays with your present token, and you can switch back."
        raise Failure(
            "confirm_token",
            f"This token owns {_items(owned)}. Anyone else who has it can list, read and delete all that you upload "
            f"from now on, so use it only if it is your own.{earlier_work if left else ''}",
            409,
        )


def _session(store: Store, token: str | None, earlier: list[str], has_key: bool) -> Session:
    counted = [EarlierToken(token=other, n_items=_count(store, other)) for other in earlier if other != token]
    return Session(
        token=token,
        needs_key=not has_key,
        n_items=_count(store, token),
        earlier_tokens=[other for other in counted if other.n_items],
    )


def _earlier(request: Request) -> list[str]:
    return list(filter(is_secret, request.cookies.get(_EARLIER_COOKIE, "").split(".")))[:_MOST_EARLIER]


def _count(store: Store, token: str | None) -> int:
    return store.count_owned(owner_of(token)) if token else 0


def _items(count: int) -> str:
    return f"{count:,} item{'' if count == 1 else 's'}"
