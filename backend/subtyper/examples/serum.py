"""A simulated metabolomics study with the faults of a real one: batches, drift and undetected peaks."""

import numpy as np
import pandas as pd

BATCHES, INJECTIONS_IN_A_BATCH, METABOLITES = 3, 43, 150
CONTROL_EVERY = 7
SUBTYPES = ("A", "B", "C")
# Standard deviations, and the detection limit, in log2 units.
SUBTYPE_SD, PERSON_SD, TECHNICAL_SD, BATCH_SD, DRIFT_SD = 1.0, 0.6, 0.12, 1.0, 0.3
DETECTION_LIMIT = 10.0
MARKER_SHARE = 0.15


def simulate(seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Peak areas and annotations of people and pooled controls. The batches differ more than the subtypes do."""
    rng, n_injections = np.random.default_rng(seed), BATCHES * INJECTIONS_IN_A_BATCH
    batch, place = np.divmod(np.arange(n_injections), INJECTIONS_IN_A_BATCH)
    is_control, subtype = place % CONTROL_EVERY == 0, rng.integers(len(SUBTYPES), size=n_injections)
    effects = rng.normal(0, SUBTYPE_SD, (len(SUBTYPES), METABOLITES))
    effects *= rng.random(effects.shape) < MARKER_SHARE
    biology = rng.normal(effects[subtype], PERSON_SD)
    biology[is_control] = biology[~is_control].mean(axis=0)
    shifts, slopes = (rng.normal(0, sd, (BATCHES, METABOLITES))[batch] for sd in (BATCH_SD, DRIFT_SD))
    drift = slopes * (2 * place[:, None] / INJECTIONS_IN_A_BATCH - 1)
    logs = rng.normal(rng.uniform(12, 22, METABOLITES) + biology + shifts + drift, TECHNICAL_SD)
    order = np.arange(1, n_injections + 1)
    samples = pd.Index([f"{'QC' if control else 'P'}{at:03}" for at, control in zip(order, is_control, strict=True)])
    annotations = {
        "sample_type": np.where(is_control, "QC", "serum"),
        "batch": [f"B{number + 1}" for number in batch],
        "injection_order": order,
        "planted_subtype": np.where(is_control, "", np.array(SUBTYPES)[subtype]),
    }
    peaks = np.where(logs >= DETECTION_LIMIT, np.rint(2**logs), np.nan)
    names = [f"metabolite_{number + 1:03}" for number in range(METABOLITES)]
    return pd.DataFrame(peaks, samples, names), pd.DataFrame(annotations, samples)
