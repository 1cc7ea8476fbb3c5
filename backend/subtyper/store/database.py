"""Connections and transactions, on SQLite or PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, create_engine, text
from sqlalchemy.orm import Session

from subtyper.errors import InputError
from subtyper.store.folders import Folders

# SQLite keeps its rollback journal: WAL does not work on the network file systems that hold clusters' home folders.
_CONNECT = {
    "sqlite": {"timeout": 20},
    "postgresql": {"connect_timeout": 5, "tcp_user_timeout": 10_000},
}
_LOCK = {
    "sqlite": "BEGIN IMMEDIATE",
    # The time-out takes the lock away from a process that freezes while holding it.
    "postgresql": "SELECT set_config('idle_in_transaction_session_timeout', '5s', true), pg_advisory_xact_lock(7828)",
}


class Database:
    def __init__(self, url: URL, folders: Folders) -> None:
        self._folders = folders
        self._backend = url.get_backend_name()
        if self._backend not in _LOCK:
            raise InputError(f"SUBTYPER_DATABASE_URL names {self._backend}. Use sqlite or postgresql.", "bad_setting")
        engine = partial(
            create_engine, url, connect_args=_CONNECT[self._backend], pool_pre_ping=True, hide_parameters=True
        )
        self.engine = engine()
        self._reader = engine(isolation_level="AUTOCOMMIT", skip_autocommit_rollback=True)

    def read(self) -> Session:
        """Each statement stands alone, which saves the round trips of a transaction."""
        return Session(self._reader)

    def close(self) -> None:
        self.engine.dispose()
        self._reader.dispose()

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction. Writers take turns across all processes, so what one reads stays true until it commits."""
        self._folders.make_room_for_a_transaction()
        with Session(self.engine, expire_on_commit=False) as session, session.begin():
            session.execute(text(_LOCK[self._backend]))
            yield session

    def migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        with self.write() as session:
            config.attributes.update(connection=session.connection(), data_dir=self._folders.root)
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise InputError("A later Subtyper wrote this database. Upgrade to open it.", "newer_format") from None
