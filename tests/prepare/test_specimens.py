"""Replicates are noticed, and real samples are never taken for them."""

import numpy as np
import pandas as pd
import pytest

import subtyper
from subtyper import InputError, Spec
from subtyper.prepare.replicates.specimens import find_specimens, unmerged_notices
from tests.cluster.fuzzy.fitting import codes
from tests.real_data import ROOT, real_table


def sets(name, count=20, size=4, noise=0.2, **columns):
    """`count` sets of `size` samples, which differ within a set by `noise` times as much as sets do."""
    rng = np.random.default_rng(0)
    places = [(s + 1, r + 1) for s in range(count) for r in range(size)]
    x = np.repeat(rng.normal(size=(count, 40)), size, axis=0) + rng.normal(0, noise, (len(places), 40))
    ids = [name(*place) if callable(name) else name.format(*place) for place in places]
    annotations = pd.DataFrame({key: [value.format(*place) for place in places] for key, value in columns.items()}, ids)
    return subtyper.read(pd.DataFrame(x, ids).add_prefix("f"), annotations if columns else None)


def serial(s, r):
    return f"x{s * 100 + r}"


@pytest.mark.parametrize(
    ("data", "option"),
    [
        (lambda: sets("M{}_r{}"), "name-prefix"),
        (lambda: sets("leaf_{}-Rep{}", size=2), "name-prefix"),
        (lambda: sets("M{}_rep_{}", noise=1.5), "name-prefix"),
        (lambda: sets("batch0{1}_C{0:02}"), "name-suffix"),
        (lambda: sets("S{:02}_{}"), "name-prefix"),
        (lambda: sets(serial, specimen="{0}"), "specimen"),
        (lambda: sets(serial, **{"Specimen ID": "s{0}", "batch": "b{1}", "day": "d{1}"}), "Specimen ID"),
        (lambda: sets(serial, subject="s{0}", run="{1}"), "subject"),
    ],
)
def test_auto_finds_replicates(data, option):
    found = find_specimens(data(), Spec())
    assert (found.option, len(found.sizes), found.sizes.nunique()) == (option, 20, 1)


TISSUES = ["liver", "lung", "brain", "heart", "skin", "gut", "bone", "blood", "fat", "eye", "kidney", "muscle"]


@pytest.mark.parametrize(
    "data",
    [
        lambda: sets(lambda s, r: f"{['Tumor', 'Normal'][s - 1]}_{r}", count=2, size=30),
        lambda: sets("G{}_{}", count=3, size=8),
        lambda: sets("G{}_rep{}", count=6, size=25),
        lambda: sets("WT{}_rep{}", count=3, size=3),
        lambda: sets(lambda s, r: f"{TISSUES[s - 1]}_{r}", count=12),
        lambda: sets(lambda s, r: f"ALL{s}_{19000 + 37 * r}"),
        lambda: sets(lambda s, r: f"P{s}_{'TN'[r - 1]}", size=2),
        lambda: sets(lambda s, r: f"P{s}_{'TN'[r - 1]}", size=2, patient="P{0}"),
        lambda: sets("P{}_{}", size=2, visit="v{1}"),
        lambda: sets(serial, size=2, patient="P{0}", tissue="t{1}"),
        lambda: sets(serial, size=2, specimen="P{0}", tissue="t{1}"),
        lambda: sets(serial, label="c{0}", batch="b{0}", plate="p{0}", cell_line="l{0}"),
        lambda: sets("S{}_{}", noise=1.5),
        lambda: sets("M{}_r{}", noise=100),
        lambda: sets("batch{}_{}"),
    ],
)
def test_auto_never_merges_real_samples(data):
    assert find_specimens(data(), Spec()) is None


def test_what_is_left_unmerged_is_pointed_out():
    assert codes(unmerged_notices(sets("M{}_r{}", count=4), Spec())) == {"possible_replicates"}
    assert find_specimens(sets("M{}_r{}"), Spec(method="consensus")) is None
    assert "name-prefix" in unmerged_notices(sets("M{}_r{}"), Spec(method="consensus"))[0].message
    assert not unmerged_notices(sets("M{}_r{}"), Spec(replicates="none"))
    assert not unmerged_notices(sets("M{}_r{}", noise=100), Spec())


def test_mwa_takes_fewer_specimens_but_must_find_some():
    assert len(find_specimens(sets("M{}_r{}", count=4), Spec(method="mwa")).sizes) == 4
    assert len(find_specimens(sets(lambda s, r: f"{TISSUES[s - 1]}_{r}", count=6), Spec(method="mwa")).sizes) == 6
    with pytest.raises(InputError, match="Set replicates"):
        find_specimens(sets(serial), Spec(method="mwa"))


def test_an_explicit_grouping_is_obeyed_or_refused():
    data = sets("a{}_b{}", noise=100, tube="t{0}", arm="same")
    assert len(find_specimens(data, Spec(replicates="tube")).sizes) == 20
    assert sorted(find_specimens(data, Spec(replicates="name-suffix")).sizes.index) == ["b1", "b2", "b3", "b4"]
    with pytest.raises(InputError, match="tube and arm"):
        find_specimens(data, Spec(replicates="vial"))
    with pytest.raises(InputError, match="three specimens"):
        find_specimens(data, Spec(replicates="arm"))


def test_samples_without_a_specimen_stay_apart():
    matrix = pd.DataFrame(np.eye(5), list("abcde")).add_prefix("f")
    data = subtyper.read(matrix, pd.DataFrame({"tube": ["c", "c", None, None, "x"]}, matrix.index))
    assert find_specimens(data, Spec(replicates="tube")).by_sample.tolist() == ["c", "c", "c (alone)", "d", "x"]


@pytest.mark.parametrize(
    "name", sorted(path.name for path in ROOT.glob("tables/*") if "desouto" not in path.name) or ["mtbls79"]
)
def test_only_the_real_table_with_replicates_has_them(name):
    matrix, samples = real_table(name)
    for annotations in (samples, None):
        found = find_specimens(subtyper.read(matrix, annotations), Spec())
        assert (found and len(found.sizes)) == (20 if name == "mtbls79" else None)
