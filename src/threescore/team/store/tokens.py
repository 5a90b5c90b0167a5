"""Who is asking. Only the SHA-256 of a token or a browser's key is stored."""

import hashlib
import secrets
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from threescore.base.errors import ThreescoreError, UsageError
from threescore.team.store.database import Database
from threescore.team.store.tables import people, sign_ins, tokens

MAX_NAME = 64
SIGN_IN_SECONDS = 30 * 86_400

_HOLDERS = select(people.c.id, people.c.name).join_from(people, tokens).where(tokens.c.revoked_at.is_(None))
_BY_DIGEST = _HOLDERS.add_columns(tokens.c.digest).where(tokens.c.digest.in_(bindparam("digests")))


class Person(NamedTuple):
    id: int
    name: str


class TokenRecord(NamedTuple):
    id: int
    name: str
    created_at: int
    revoked_at: int | None


def add_token(database: Database, name: str) -> str:
    """A new token for the person of that name, who is added if new. It cannot be shown again."""
    check_name(name)
    token = f"tsk_{secrets.token_hex(24)}"
    with database.writing() as connection:
        person_id = connection.scalar(select(people.c.id).where(people.c.name == name))
        if person_id is None:
            person_id = connection.scalar(insert(people).values(name=name).returning(people.c.id))
        connection.execute(
            insert(tokens).values(person_id=person_id, digest=_digest(token), created_at=_now())
        )
    return token


def check_name(name: str) -> None:
    if not (0 < len(name) <= MAX_NAME and name.isprintable() and name == name.strip()):
        raise UsageError(
            "That cannot be a name.",
            fix=f"Use 1 to {MAX_NAME} printable characters, with no space at either end.",
        )


def list_tokens(database: Database) -> list[TokenRecord]:
    query = select(tokens.c.id, people.c.name, tokens.c.created_at, tokens.c.revoked_at).join(people)
    with database.reading() as connection:
        return [TokenRecord(*row) for row in connection.execute(query.order_by(tokens.c.id))]


def revoke_tokens(
    database: Database, wanted: str, by: Literal["id", "name"] | None = None
) -> list[TokenRecord]:
    """Revoke one token by its id, or all of one person's. Returns those that were in use."""
    every = list_tokens(database)
    with_id = [token for token in every if str(token.id) == wanted and by != "name"]
    with_name = [token for token in every if token.name == wanted and by != "id"]
    if with_id and with_name and with_id != with_name:
        raise UsageError(
            f"{wanted} is both a person and the id of a token of {with_id[0].name}. Nothing was revoked.",
            fix="Add --id for the token, or --name for the person.",
        )
    if not (named := with_id or with_name):
        raise ThreescoreError(
            f"No token has the {by or 'id or name'} {wanted!r}.",
            fix="See them with: threescore server token list",
        )
    active = [token for token in named if token.revoked_at is None]
    with database.writing() as connection:
        chosen = tokens.c.id.in_([token.id for token in active])
        connection.execute(update(tokens).where(chosen).values(revoked_at=_now()))
    return active


def holders_of(database: Database, presented: Sequence[str]) -> list[Person | None]:
    """The holder of each token, or None where it is unknown or revoked."""
    digests = [_digest(token) for token in presented]
    with database.reading() as connection:
        rows = connection.execute(_BY_DIGEST, {"digests": list(set(digests))})
        holders = {digest: Person(person_id, name) for person_id, name, digest in rows}
    return [holders.get(digest) for digest in digests]


def sign_in(database: Database, token: str, old_key: str = "") -> str | None:
    """A key for a browser's cookie, in place of `old_key`. It opens only pages, and ends with the token."""
    in_use = select(tokens.c.id).where(tokens.c.digest == _digest(token), tokens.c.revoked_at.is_(None))
    with database.reading() as connection:
        token_id = connection.scalar(in_use)
    if token_id is None:
        return None
    key = secrets.token_hex(24)
    with database.writing() as connection:
        ended = (sign_ins.c.expires_at <= _now()) | (sign_ins.c.digest == _digest(old_key))
        connection.execute(delete(sign_ins).where(ended))
        connection.execute(
            insert(sign_ins).values(
                digest=_digest(key), token_id=token_id, expires_at=_now() + SIGN_IN_SECONDS
            )
        )
    return key


def signed_in(database: Database, key: str) -> Person | None:
    query = _HOLDERS.join_from(tokens, sign_ins).where(
        sign_ins.c.digest == _digest(key), sign_ins.c.expires_at > _now()
    )
    with database.reading() as connection:
        row = connection.execute(query).first()
    return Person(*row) if row else None


def sign_out(database: Database, key: str) -> None:
    with database.writing() as connection:
        connection.execute(delete(sign_ins).where(sign_ins.c.digest == _digest(key)))


def _digest(secret: str) -> str:
    # The secrets are 192 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _now() -> int:
    return int(time.time())
