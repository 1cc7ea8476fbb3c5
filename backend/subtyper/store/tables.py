"""The SQL tables.

An item has two names. Its `id` is the secret in its link, and changes when the link is withdrawn. Its `key` opens
nothing: it names the item's folder, and is what logs show. An `owner` is the hash of a token. Times are
seconds since 1970.
"""

from typing import Any, Literal, TypeAlias

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Status: TypeAlias = Literal["queued", "running", "done", "failed", "cancelled"]
Kind: TypeAlias = Literal["analysis", "comparison", "agreement", "prediction", "validation"]

ACTIVE: tuple[Status, ...] = ("queued", "running")


class Base(DeclarativeBase):
    type_annotation_map = {  # noqa: RUF012
        str: Text,
        Status: Text,
        Kind: Text,
        int: BigInteger,
        float: Double,
        dict[str, Any]: JSON,
        list[str]: JSON,
        list[dict[str, Any]]: JSON,
    }


class Item(Base):
    __abstract__ = True

    key: Mapped[str] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    owner: Mapped[str] = mapped_column(index=True)
    name: Mapped[str]
    created_at: Mapped[float]
    bytes: Mapped[int] = mapped_column(default=0)


class DatasetRow(Item):
    __tablename__ = "datasets"

    example: Mapped[str | None]
    n_samples: Mapped[int]
    n_features: Mapped[int]
    layer: Mapped[str | None]
    """Which layer it is, if its files hold several."""
    taken_from: Mapped[str | None]
    """The key of the dataset that offered the layer."""
    replaced_by: Mapped[str | None]
    """The key of the reading that took this one's place. This one stays for as long as a job names it."""

    def name_for(self, layer: str | None) -> str:
        """The name of another layer of the same files, or of them all."""
        whole = self.name.removesuffix(f": {self.layer}") if self.layer else self.name
        return f"{whole}: {layer}" if layer else whole


class JobRow(Item):
    """An analysis, a comparison, or an addition to an analysis."""

    __tablename__ = "jobs"
    __table_args__ = (Index("ix_jobs_turn", "account", "started_at"),)

    kind: Mapped[Kind]
    account: Mapped[str]
    """The owner whose turn and quota the job uses."""
    dataset_keys: Mapped[list[str]]
    dataset_names: Mapped[list[str]]
    options: Mapped[dict[str, Any]]
    """The Spec, the Grid, or what an addition was asked for."""
    large: Mapped[bool]
    parent: Mapped[str | None] = mapped_column(index=True)
    """The key of the analysis that this job adds to, and goes with."""
    shared: Mapped[bool] = mapped_column(default=False)
    """Whether that analysis's link shows it."""
    sources: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    """The files behind each dataset and how they were read, which outlast the dataset."""

    summary: Mapped[dict[str, Any] | None]
    """What a list shows of the result."""
    display: Mapped[dict[str, Any]] = mapped_column(default=dict)
    attachments: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    """The files that the owner has added: each has a `name`, its `bytes`, and the name that it is `stored` under."""

    status: Mapped[Status] = mapped_column(index=True, default="queued")
    progress: Mapped[float] = mapped_column(default=0.0)
    step: Mapped[str] = mapped_column(default="")
    error: Mapped[dict[str, Any] | None]
    started_at: Mapped[float | None]
    finished_at: Mapped[float | None]

    attempts: Mapped[int] = mapped_column(default=0)
    crashes: Mapped[int] = mapped_column(default=0)
    """Attempts that died while no other was running."""
    dropouts: Mapped[int] = mapped_column(default=0)
    """Attempts that died while another carried on."""

    @property
    def noun(self) -> str:
        return "addition" if self.parent else self.kind

    @property
    def has_layers(self) -> bool:
        return self.kind == "analysis" and len(self.dataset_names) > 1


class LeaseRow(Base):
    """One process's right to work on a job. A large job can have several at once."""

    __tablename__ = "leases"

    job: Mapped[str] = mapped_column(ForeignKey("jobs.key"), primary_key=True)
    attempt: Mapped[int] = mapped_column(primary_key=True)
    expires_at: Mapped[float]
