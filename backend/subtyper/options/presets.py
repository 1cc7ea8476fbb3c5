"""What each method chooses, where the user has not."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Preset:
    choices: Mapping[str, Any] = field(default_factory=dict)
    transforms: Mapping[str, str] | None = None
    """The transform for each kind of values. Without these, all of the preparation is chosen from the data."""
    fits_once: bool = False
    """Whether its algorithm is fitted to all the samples, with no consensus."""


_POSITIVE_KINDS = ("counts", "proportions", "intensities", "betas", "continuous", "mixed-units")

PRESETS = {
    "auto": Preset(),
    "consensus": Preset(),
    "pwsc": Preset({"weights": "frequency"}, {"counts": "proportions"}),
    "fcm": Preset({"algorithm": "fcm"}, fits_once=True),
    "cwfcm": Preset(
        {"algorithm": "fcm", "weights": "variance-mean", "distance": "canberra", "start": "paper"}, {}, fits_once=True
    ),
    "mwa": Preset({"algorithm": "fcm"}, dict.fromkeys(_POSITIVE_KINDS, "log"), fits_once=True),
}
