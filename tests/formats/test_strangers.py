"""Whatever is added to a table under invented names is told from its samples, or asked about. No sample is lost."""

import os
import re

import numpy as np
import pandas as pd
import pytest

from subtyper import InputError
from tests.formats.helpers import notices
from tests.formats.simulated import column, intensities

N_TABLES = int(os.environ.get("SUBTYPER_FUZZ_EXAMPLES", "40")) * 2
STATISTICS = ["p", "signed", "ratio", "mean", "part", "sum", "max", "sd", "int"]
ID_FORMS = ["{word}{n}", "{word}_{n:02}", "{group}-{n}", "{n}{word}", "{group}_{word}_{n}.x"]


def word(rng):
    return "".join(
        rng.choice(list("bdgjkqvwxz")) + rng.choice(list("aiouy")) for _ in range(rng.integers(2, 4))
    ).title()


def cohort(rng):
    """Features x samples: intensities, counts, logarithms or betas."""
    values = intensities(rng, rng.integers(40, 120), rng.integers(6, 30))
    kinds = [values, rng.poisson(values / 500), np.log2(values).round(3), (values / (values + 2e5)).round(4)]
    form, stem, groups = rng.choice(ID_FORMS), word(rng), [word(rng), word(rng)]
    names = [form.format(word=stem, group=groups[n % 2], n=n + 1) for n in range(values.shape[1])]
    return pd.DataFrame(kinds[rng.integers(4)].astype(float), [f"f{n}" for n in range(len(values))], names)


def dressed(rng, table):
    """As text, with a family of another quantity, columns of statistics and rows of the header."""
    values, whole = table.to_numpy() + 1e-3 * (table.min().min() == 0), table
    if rng.random() < 0.3:
        wanted, other = word(rng), word(rng)
        second = [pd.DataFrame(rng.integers(1, 30, table.shape)), pd.DataFrame(rng.normal(size=table.shape).round(3))]
        second = second[1 if (table % 1 == 0).all().all() else rng.integers(2)].set_axis(table.index)
        naming = rng.choice(["{name} {quantity}", "{quantity}.{name}"]).format
        families = [
            family.set_axis([naming(name=name, quantity=quantity) for name in table], axis=1)
            for family, quantity in ((table, wanted), (second, other))
        ]
        whole = pd.concat(families[:: rng.choice([1, -1])], axis=1)
    blocks = [{}, {}]
    for kind in rng.choice(STATISTICS, rng.integers(0, 5)):
        name = word(rng) + rng.choice(["", "", f" {word(rng).lower()}", " (a/b)"])
        blocks[rng.integers(2)][name] = column(kind, rng, np.maximum(values, 1e-3) + 1.5 * (kind == "int"))
    left, right = (pd.DataFrame(block, table.index) for block in blocks)
    text = pd.concat([left, whole, right], axis=1).to_csv(sep="\t", index_label="gene")
    for _ in range(rng.integers(0, 3)):
        levels = [word(rng), word(rng)] if rng.random() < 0.7 else ["1", "2", "3"]
        cells = [*[""] * left.shape[1], word(rng), *rng.choice(levels, whole.shape[1])]
        text = "\t".join(cells) + "\t" * right.shape[1] + "\n" + text
    return text


def test_what_is_added_is_set_aside_or_asked_about(read):
    n_asked, misread = 0, []
    for seed in range(N_TABLES):
        table = cohort(rng := np.random.default_rng(seed))
        try:
            found = read(dressed(rng, table)).matrix.to_numpy()
        except InputError as error:
            assert error.answers, (seed, error.message)
            n_asked += 1
        else:
            misread += [] if np.array_equal(found, table.to_numpy().T) else [seed]
    assert not misread
    assert n_asked < N_TABLES / 3


def with_odd_samples(rng, table):
    """Some samples become noise, a failed run, or a small subtype. They may be named after their own kind."""
    odd = table.columns[slice(*[(None, 1), (-1, None), (-3, None), (2, 4)][rng.integers(4)])]
    changes = [
        lambda block: rng.permuted(block, axis=0),
        lambda block: block[rng.permutation(len(block))],
        lambda block: block[::-1],
        lambda block: np.floor(block / 50) if (block % 1 == 0).all() else block / 50,
    ]
    table[odd] = changes[rng.integers(4)](table[odd].to_numpy())
    if rng.random() < 0.5:
        stem = word(rng)
        table = table.rename(columns={name: re.sub("[A-Z][a-z]+", stem, name) for name in odd})
    return table


def test_a_true_sample_is_never_set_aside(read):
    for seed in range(N_TABLES):
        table = with_odd_samples(rng := np.random.default_rng(seed), cohort(rng))
        for text in table.to_csv(index_label="gene"), table.T.to_csv(index_label="sample_id"):
            assert read(text).matrix.index.tolist() == table.columns.tolist(), seed


@pytest.mark.parametrize(
    "names",
    [
        ["SD", "CT"],
        ["pre", "post"],
        ["alpha", "beta"],
        ["30min", "60min"],
        ["Max", "Rex"],
        ["Intensity WT", "Intensity KO"],
    ],
)
def test_groups_are_no_quantities(read, names):
    table = pd.DataFrame(intensities(np.random.default_rng(0)), columns=[f"{a}_{n}" for a in names for n in range(4)])
    assert len(read(table.rename("g{}".format).to_csv(index_label="gene")).matrix) == 8


def test_split_evidence_is_a_question_whose_answers_settle_it(read):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(intensities(rng), columns=[f"S{n}" for n in range(8)]).rename("g{}".format)
    text = table.assign(Quux=rng.permutation(table["S1"])).to_csv(index_label="gene")
    with pytest.raises(InputError, match="Quux") as asked:
        read(text)
    assert [len(read(text, **answer["options"]).matrix) for answer in asked.value.answers] == [8, 9]


def test_the_annotations_vouch_for_a_sample(read):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(intensities(rng), columns=[f"S{n}" for n in range(8)]).rename("g{}".format)
    table = table.assign(Quux=rng.permutation(table["S1"]))
    about = "sample,arm\n" + "".join(f"{name},x\n" for name in table)
    assert len(read(table.to_csv(index_label="gene"), about).matrix) == 9


def test_the_picture_shows_each_role_and_a_click_changes_it(read):
    text = "Group,,a,a,b,b,\ngene,note,S1,S2,S3,S4,p value\nTP53,x,1234.56,2,3,4,0.5\n"
    text += "ERCC-00002,y,5,6,7,8,0.1\nMYC,z,1,3,5,7,1\n"
    dataset = read(text)
    picture = dataset.picture
    assert [line.role for line in picture.columns] == ["annotation", *["data"] * 4, "annotation"]
    assert [(line.name, line.role) for line in picture.rows][:3] == [
        ("Group", "annotation"), ("TP53", "data"), ("ERCC-00002", "set_aside")
    ]  # fmt: skip
    assert (picture.cells[1][1], "p value" in notices(dataset)["numeric_annotations"]) == ("1234.56", True)
    for line in picture.columns[1:] + picture.rows[1:]:
        for option, role in ("as_data", "data"), ("as_annotation", "annotation"), ("set_aside", "set_aside"):
            changed = read(text, **{option: [line.name]}).picture
            assert {each.name: each.role for each in changed.rows + changed.columns}[line.name] == role
