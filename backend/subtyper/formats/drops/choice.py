"""Chooses the matrix among those on offer. The other tables may describe it."""

import re
from pathlib import PurePosixPath

from subtyper.errors import InputError, listed
from subtyper.formats.drops.offers import Offer
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Parts, SideTable

_ENDINGS = re.compile(
    r"^data_|^[\w.]+\$(?=[^$]+$)|(\.(csv|tsv|txt|tab|maf|gct|parquet|h5ad|rds|biom|xlsx?|gz|bz2|xz))+(: .*)?$", re.I
)


def layers_among(offers: list[Offer]) -> dict[str, Offer]:
    """The layers by their short names, or none if there are not several."""
    layers = [offer for offer in offers if offer.is_layer]
    names = [_ENDINGS.sub("", PurePosixPath(offer.name).name) for offer in layers]
    if len(set(names)) < len(names):
        names = [offer.name for offer in layers]
    return dict(zip(names, layers, strict=True)) if len(layers) > 1 else {}


def choose(offers: list[Offer], wanted: str | None) -> Offer:
    if wanted is None:
        # Among tables of like size, the first is the likeliest to be meant.
        largest = max(offer.size for offer in offers)
        return next(offer for offer in offers if offer.size >= largest / 2)
    names = [(name, offer) for offer in offers for name in (offer.name, PurePosixPath(offer.name).name)]
    for name, offer in [*names, *layers_among(offers).items()]:
        if name.lower() == wanted.lower():
            return offer
    known = listed((offer.name for offer in offers), 20)
    raise InputError(f"{named('sheet')} is '{wanted}', but there are only {known}.", "bad_option")


def read_offer(chosen: Offer, offers: list[Offer], context: Context) -> Parts:
    """The chosen matrix. The tables beside it are left in the context, and none of them can stop the reading."""
    for offer in offers:
        try:
            is_other_layer = offer.is_layer and chosen.is_layer and context.options.sheet
            if offer is not chosen and not is_other_layer and (texts := offer.texts()) is not None:
                context.side_tables.append(SideTable(offer.name, texts, is_given=False))
        except InputError as error:
            context.note("table_unused", f"{offer.name} was not used. {error.message}")
    return chosen.read(context)
