"""Who is calling, and what they may do. A link lets anyone read; only the owner's token lets them change."""

import hmac
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.security.utils import get_authorization_scheme_param

from subtyper.jobs.failures import Failure
from subtyper.store.items import Items, Row
from subtyper.store.secrets import is_secret, new_secret, owner_of
from subtyper.store.settings import Settings
from subtyper.store.tables import Item

TOKEN_COOKIE = "subtyper_token"
KEY_COOKIE = "subtyper_key"
KEY_HEADER = "X-Access-Key"

_COOKIE_SECONDS = 400 * 86_400  # the longest that browsers allow

SCHEMES = {
    "OwnerToken": {"type": "http", "scheme": "bearer", "description": "The token that the first write returns."},
    "AccessKey": {"type": "apiKey", "in": "header", "name": KEY_HEADER, "description": "Only on a closed server."},
}


@dataclass(frozen=True)
class Identity:
    token: str | None
    is_new: bool = False

    @property
    def owner(self) -> str:
        """A stranger's is the empty text, which owns nothing."""
        return owner_of(self.token) if self.token else ""

    def owns(self, item: Item) -> bool:
        return item.owner == self.owner

    def must_own(self, item: Row) -> Row:
        if not self.owns(item):
            advice = "Send the token that came with it, as a cookie or as 'Authorization: Bearer TOKEN'."
            raise Failure("not_owner", f"Only its owner can do that. {advice}", 403)
        return item


async def _caller(request: Request) -> Identity:
    scheme, token = get_authorization_scheme_param(request.headers.get("authorization"))
    if scheme.lower() == "bearer":
        return Identity(checked_token(token))
    return Identity(cookie_token(request))


Caller = Annotated[Identity, Depends(_caller)]


async def _writer(caller: Caller, request: Request, response: Response) -> Identity:
    token = caller.token or new_secret()
    if cookie_token(request) in (None, token):  # a bearer token never takes the place of a browser's own
        set_cookie(request, response, TOKEN_COOKIE, token)
    return Identity(token, is_new=caller.token is None)


Writer = Annotated[Identity, Depends(_writer)]
"""The caller, who is given a token if they have none."""


def cookie_token(request: Request) -> str | None:
    cookie = request.cookies.get(TOKEN_COOKIE, "")
    return cookie if is_secret(cookie) else None


def is_browser(request: Request) -> bool:
    """Browsers say where a write comes from. Scripts send neither header."""
    return "origin" in request.headers or "sec-fetch-site" in request.headers


def checked_token(token: str) -> str:
    if not is_secret(token):
        raise Failure("bad_token", "That is not an owner token, which has 32 digits and letters from a to f.", 401)
    return token


def set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    secure = request.url.scheme == "https"
    response.set_cookie(name, value, max_age=_COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)


def key_proof(key: str) -> str:
    """What a browser keeps in place of the access key."""
    return hmac.new(key.encode(), b"subtyper access", "sha256").hexdigest()


def opens(settings: Settings, proof: str) -> bool:
    if settings.access_key is None:
        return True
    return hmac.compare_digest(proof.encode(), key_proof(settings.access_key.get_secret_value()).encode())


def has_key(settings: Settings, request: Request) -> bool:
    header = request.headers.get(KEY_HEADER)
    return opens(settings, key_proof(header) if header else request.cookies.get(KEY_COOKIE, ""))


def find(items: Items[Row], id: str, noun: str) -> Row:
    if row := items.by_id(id):
        return row
    raise not_found(noun)


def not_found(noun: str) -> Failure:
    return Failure(
        "not_found", f"There is no {noun} with that id. It may have been deleted, or its link withdrawn.", 404
    )
