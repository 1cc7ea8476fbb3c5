"""Batch and drift corrections."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import subtyper
from subtyper.prepare.fitting import prepare
from tests.tables import named

RNG = np.random.default_rng(0)
PLATES, IS_ILL = np.repeat([0, 1, 2], [10, 14, 12]), RNG.random(36) < np.repeat([0.2, 0.5, 0.8], [10, 14, 12])
LOGS = named(8 + RNG.normal(size=(3, 50))[PLATES] + RNG.normal(size=(36, 50)) * (1 + PLATES[:, None]) + IS_ILL[:, None])
DESIGN = pd.DataFrame(
    {"plate": np.array(list("abc"))[PLATES], "state": np.where(IS_ILL, "ill", "well"), "age": RNG.uniform(30, 80, 36)},
    LOGS.index,
)


def prepared(frame=LOGS, annotations=DESIGN, **options):
    return prepare(subtyper.read(frame, annotations=annotations), subtyper.Spec(**options))[0]


def test_corrections_agree_with_sva_and_limma(r):
    frame = LOGS.assign(G0000=np.where(PLATES == 0, 5, LOGS["G0000"]))  # sva leaves such a feature alone
    code = """kept <- model.matrix(~ ill + age); x <- t(x)
        capture.output(both <- c(sva::ComBat(x, plate), sva::ComBat(x, plate, kept)))
        c(both, limma::removeBatchEffect(x, plate, design = kept))"""
    theirs = r(code, x=frame, plate=PLATES, ill=IS_ILL, age=DESIGN["age"]).reshape(3, *frame.shape)
    options, protect = {"batch": "plate", "transform": "none"}, ["state", "age"]
    assert_allclose(prepared(frame, batch_method="combat", **options).matrix, theirs[0], atol=1e-3)
    assert_allclose(prepared(frame, batch_method="combat", protect=protect, **options).matrix, theirs[1], atol=1e-3)
    centred, by_limma = prepared(frame, protect=protect, **options).matrix, theirs[2]
    assert_allclose(centred - centred.mean(), by_limma - by_limma.mean(axis=0), atol=1e-6)


@pytest.mark.parametrize("method", ["centre", "combat"])
def test_a_saved_correction_serves_single_samples_and_new_batches(method, tmp_path):
    options = {"batch": "plate", "batch_method": method, "protect": ["state"], "nulls": 0, "resamples": 4}
    subtyper.run(LOGS, annotations=DESIGN, **options).save(tmp_path)
    result = subtyper.load(tmp_path)
    assert_allclose(result.prepare(LOGS[20:21], DESIGN[20:21]), result.matrix[20:21])
    elsewhere = result.prepare(LOGS[:10] + 5, DESIGN[:10].assign(plate="z"))
    assert_allclose(elsewhere.mean(), LOGS.mean())


def test_erasing_a_confounded_annotation_is_said_and_protecting_it_is_refused():
    design = DESIGN.assign(diagnosis=np.where(PLATES == 0, "x", "y"))
    [notice] = [each for each in prepared(annotations=design, batch="plate").notices if each.code == "batch_erases"]
    assert "'diagnosis' (100%)" in notice.message
    assert "age" not in notice.message
    with pytest.raises(subtyper.InputError, match="'diagnosis' cannot be told from those by 'plate'"):
        prepared(annotations=design, batch="plate", protect=["diagnosis"])


def test_filled_cells_take_no_part_in_centring():
    gappy = LOGS.mask(np.random.default_rng(1).random(LOGS.shape) < 0.15)
    centred = prepared(gappy, batch="plate").matrix
    assert_allclose(centred - centred.mean(), (gappy - gappy.groupby(PLATES).transform("mean")).fillna(0), atol=1e-9)


def drifting_run():
    """Two batches of 41 injections, every fifth a control, with the true logarithms."""
    rng, order = np.random.default_rng(0), np.arange(82)
    is_control, batch = order % 41 % 5 == 0, order // 41
    truth = rng.uniform(10, 20, 60) + rng.normal(0, 0.5, (82, 60)) * ~is_control[:, None]
    drift = np.sin(order % 41 / 12)[:, None] * rng.normal(size=(2, 60))[batch] + rng.normal(size=(2, 60))[batch]
    noise = rng.normal(size=truth.shape) * np.where(np.arange(60) < 5, 1.5, 0.02)
    frame = named(2 ** (truth + drift + noise))
    annotations = {"sample_type": np.where(is_control, "QC", "serum"), "batch": batch, "injection_order": order}
    return frame, pd.DataFrame(annotations, frame.index), named(truth)[~is_control]


def test_controls_remove_drift_and_unsteady_features():
    frame, annotations, truth = drifting_run()
    assert "drift_correctable" in [notice.code for notice in prepared(frame, annotations).notices]
    found = prepared(frame, annotations, run_order="injection_order", max_qc_variation=0.3, normalize="none")
    assert list(found.matrix) == list(frame.columns[5:])
    assert (found.matrix - truth).std().max() < 0.1
    again = found.preparation.apply(frame.loc[truth.index[:3]].to_numpy()[:, 5:], annotations.loc[truth.index[:3]])
    assert_allclose(again, found.matrix[:3])


def test_drift_needs_controls_in_every_batch():
    frame, annotations, _ = drifting_run()
    with pytest.raises(subtyper.InputError, match="at least 3 quality controls"):
        prepared(frame, annotations.drop(columns="sample_type"), run_order="injection_order")
    annotations.loc[annotations["batch"] == 1, "sample_type"] = "serum"
    with pytest.raises(subtyper.InputError, match="where 'batch' is 1"):
        prepared(frame, annotations, run_order="injection_order")
