import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats

import subtyper
from subtyper.describe.pathways.camera import camera
from subtyper.genes.gene_sets import processes
from subtyper.genes.mapping import read_table
from tests.describe.cohorts import analyse, planted
from tests.real_data import real_table

MATRIX = "extracellular matrix organization"


def modules(seed, n_samples=30, n_features=600):
    """Genes with unequal variances, correlated in blocks of 20."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(n_samples, n_features)) + 0.6 * random.normal(size=(n_samples, n_features // 20)).repeat(
        20, 1
    )
    return random, x * random.lognormal(0, 0.3, n_features)


def as_sets(members):
    return sparse.csr_array(members.astype(np.float32))


@pytest.fixture(scope="module")
def tumours():
    """1,500 real genes by Entrez id. The smaller of two groups raises those of the extracellular matrix."""
    (names, sizes, members), random = processes(), np.random.default_rng(0)
    raised = members[(names == MATRIX).repeat(sizes)][:60]
    genes = pd.unique(np.r_[raised, random.choice(np.unique(members), 1440, replace=False)])
    x = random.normal(size=(40, len(genes))) + 3 * np.outer(np.arange(40) >= 25, np.isin(genes, raised))
    return pd.DataFrame(x, columns=read_table("genes")["entrez"].to_numpy()[genes].astype(str)).add_prefix("T", axis=0)


@pytest.fixture(scope="module")
def result(tumours):
    return analyse(tumours, k=2)


def test_it_is_limmas_camera_given_the_same_correlations(r):
    random, x = modules(0)
    labels, members = np.repeat([0, 1, 2], [14, 10, 6]), np.arange(600) // 20 == np.arange(6)[:, None]
    members = np.vstack([members, random.random((6, 600)) < 0.05])
    x[labels == 1, :40] += 1.2
    ours = camera(x, labels, as_sets(members))
    code = """library(limma); design <- model.matrix(~ 0 + factor(g)); n <- colSums(design)
        sapply(1:3, function(k) {
          contrast <- -n / sum(n[-k]); contrast[k] <- 1
          fit <- eBayes(contrasts.fit(lmFit(t(x), design), contrast))
          z <- zscoreT(fit$t[, 1], fit$df.total, approx = TRUE, method = 'hill')
          c(z, sapply(1:12, function(s) {
            found <- camera(t(x), which(m[s, ] == 1), design, contrast, inter.gene.cor = rho[k, s])
            qt(found$PValue / 2, 598, lower.tail = FALSE) * ifelse(found$Direction == 'Up', 1, -1)})) })"""
    theirs = r(code, x=x, g=labels, m=members, rho=ours.correlations).reshape(3, -1)
    assert_allclose(ours.gene_scores, theirs[:, :600], atol=1e-6)
    # With a correlation that was estimated, limma too takes the residuals' degrees of freedom.

    t_values = stats.t.isf(ours.p_values / 2, 27) * np.sign(ours.shifts)
    positive = ours.correlations >= 0
    assert positive.sum() >= 18
    assert_allclose(t_values[positive], theirs[:, 600:][positive], rtol=1e-4)


def test_its_own_correlations_give_nearly_the_p_values_of_limmas_own(r):
    x, labels, members = modules(1)[1], np.arange(30) % 2, np.arange(600) // 20 == np.arange(30)[:, None]
    code = """library(limma); sets <- lapply(1:30, function(s) which(m[s, ] == 1))
        camera(t(x), sets, model.matrix(~ g), inter.gene.cor = NA, sort = FALSE)$PValue"""
    ours = camera(x, labels, as_sets(members)).p_values[1]
    assert_allclose(np.log10(ours), np.log10(r(code, x=x, g=labels, m=members)), rtol=0.1, atol=0.02)


@pytest.mark.parametrize("case", ["random groups", "random sets"])
def test_chance_is_significant_one_time_in_twenty(case):
    p_values = []
    for seed in range(40):
        random, x = modules(seed)
        labels, members = np.arange(30) % 3, np.arange(600) // 20 == np.arange(30)[:, None]
        if case == "random sets":
            x += (random.normal(size=(3, 600)) * (random.random((3, 600)) < 0.3))[labels]
            members = random.permuted(members, axis=1)
        p_values.append(camera(x, labels, as_sets(members)).p_values)
    assert 0.03 <= np.mean(np.array(p_values) < 0.05) <= 0.07


def test_a_group_is_named_by_its_process_and_its_markers_by_their_symbols(result):
    best = result.enrichment().query("cluster == 2").iloc[0]
    assert (best["gene_set"], best["direction"]) == (MATRIX, "up")
    assert result.tabulate("groups")["top_processes"][1].startswith(MATRIX)
    assert set(best["genes"].split(", ")) <= set(result.markers().query("cluster == 2")["name"][:60])
    assert not best["genes"][0].isdigit()
    scores = result.tabulate("gene_set_scores", gene_set=MATRIX).groupby("cluster")[MATRIX]
    assert scores.min()[2] > scores.max()[1]


def test_mouse_symbols_are_taken_for_their_human_namesakes(result, tumours):
    mice = tumours.set_axis([name.capitalize() for name in result.cohort.names], axis=1)
    assert analyse(mice, k=2).enrichment().query("cluster == 2")["gene_set"].iloc[0] == MATRIX


def test_a_users_sets_are_matched_by_any_name_and_twins_are_tested_once(result, tmp_path):
    names = result.cohort.names
    sets = {"stroma": names[:40], "stroma again": [*names[:39], "not measured"], "others": names[100:140]}
    lines = ("\t".join([name, "", *members]) for name, members in sets.items())
    (tmp_path / "mine.gmt").write_text("\r\n".join(lines), encoding="utf-8-sig")
    found = result.enrichment(gene_sets=tmp_path / "mine.gmt").query("cluster == 2")
    assert found[["gene_set", "same_as", "n_genes"]].to_numpy().tolist() == [
        ["stroma", "stroma again", 40],
        ["others", "", 40],
    ]


def test_features_that_are_no_genes_need_sets_of_their_own():
    result = analyse(planted(n_features=30)[0].add_prefix("lipid "), k=3)
    with pytest.raises(subtyper.InputError, match="GMT"):
        result.enrichment()
    found = result.enrichment(gene_sets={"first": [f"LIPID G{number}" for number in range(0, 30, 3)]})
    assert found["direction"].tolist() == ["up", "down", "down"]


def test_samples_that_lack_the_layer_have_no_score(tumours):
    other = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 30)), tumours.index).add_prefix("lipid")
    other.iloc[25:] += 3
    result = subtyper.run({"mrna": tumours[4:], "lipids": other}, k=2, nulls=0, resamples=40)
    scores = result.tabulate("gene_set_scores").set_index("sample")[f"{MATRIX} (mrna)"]
    assert sorted(scores.index[scores.isna()]) == list(tumours.index[:4])


def test_the_group_with_most_of_cms4_is_marked_by_extracellular_matrix():
    matrix, samples = real_table("tcga_crc_counts")
    result = subtyper.run(matrix, k=3, nulls=0, resamples=200)
    group = result.labels()[samples["label"] == "CMS4"].mode()[0]
    assert "extracellular matrix" in result.tabulate("groups")["top_processes"][group - 1]


def test_a_set_that_only_falls_less_than_the_rest_is_not_called_raised(tumours):
    lowered = tumours - 5 * (np.arange(40) >= 25)[:, None]
    assert analyse(lowered, k=2).tabulate("groups")["top_processes"][1] == ""
