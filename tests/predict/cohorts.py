"""Simulated cohorts of the same subtypes, on the same platform or on another."""

import numpy as np
import pandas as pd

N_FEATURES, N_MARKERS = 200, 25


def cohort(sizes, seed, effect=2.0, noise=1.0):
    """Log-expression and each sample's subtype. Subtype g raises its own block of features, and three shared factors
    correlate them all."""
    design, random = np.random.default_rng(99), np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    x = design.normal(8, 1.5, N_FEATURES) + effect * (np.arange(N_FEATURES) // N_MARKERS == truth[:, None])
    x += random.normal(size=(len(truth), 3)) @ design.normal(0, 0.25, (3, N_FEATURES))
    x += random.normal(0, noise, x.shape)
    frame = pd.DataFrame(x).add_prefix(f"C{seed}_", axis=0).add_prefix("probe")
    return frame, pd.Series(truth + 1, frame.index)


def elsewhere(frame, seed=0):
    """As another platform reports it: each feature with its own offset and scale."""
    random = np.random.default_rng(seed)
    return frame * random.uniform(0.3, 0.9, frame.shape[1]) + random.normal(-3, 1, frame.shape[1])
