"""Link ids and owner tokens."""

import hashlib
import re
import secrets
from pathlib import Path

# Both are 128 random bits, in hexadecimal.
PATTERN = "^[0-9a-f]{32}$"
_LOCAL_TOKEN = "owner-token"


def new_secret() -> str:
    return secrets.token_hex(16)


def is_secret(text: str) -> bool:
    return re.fullmatch(PATTERN, text) is not None


def new_key() -> str:
    return secrets.token_hex(8)


def owner_of(token: str) -> str:
    """What is stored in place of a token, so that a copy of the database makes nobody an owner."""
    return hashlib.sha256(token.encode()).hexdigest()


def local_token(data_dir: Path) -> str:
    """The token of whoever starts the server. It is kept, so that their history outlives their cookies."""
    path = data_dir / _LOCAL_TOKEN
    path.touch(mode=0o600)
    if not is_secret(path.read_text().strip()):
        path.write_text(new_secret())
    return path.read_text().strip()


def is_local_token(data_dir: Path, token: str) -> bool:
    path = data_dir / _LOCAL_TOKEN
    return path.exists() and secrets.compare_digest(path.read_bytes().strip(), token.encode())
