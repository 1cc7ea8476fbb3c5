"""Peers in R. Each gives the seconds of its call alone, without starting R or reading the data."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

from subtyper.numerics.arrays import Floats

_CONSENSUS = """
suppressMessages(library(ConsensusClusterPlus))
rownames(x) <- seq_len(nrow(x))
bray.curtis <- function(m) dist(m, "manhattan") / as.dist(outer(rowSums(m), rowSums(m), "+"))
cubic <- function(m) dist(m, "minkowski", p = 3)
whitened <- function(m) dist(m %*% solve(chol(cov(m))))
# A custom algorithm is handed distances, whose labels say which samples were drawn.
fuzzy <- function(d, k) {
  features <- sample(ncol(x), as.numeric(a[5]) * ncol(x))
  e1071::cmeans(x[labels(as.dist(d)), features], k, 50, m = as.numeric(a[6]))$cluster
}
pdf(NULL)
timed(suppressMessages(ConsensusClusterPlus(t(x), maxK = 15, reps = as.integer(a[1]), pItem = 0.8, distance = a[2],
  innerLinkage = a[3], clusterAlg = a[4], pFeature = if (a[4] == "fuzzy") 1 else as.numeric(a[5]), seed = 1)))
"""
_NAMES = {
    "ward": "ward.D2", "hierarchical": "hc", "kmeans": "km", "fcm": "fuzzy", "jaccard": "binary",
    "bray-curtis": "bray.curtis", "minkowski": "cubic", "mahalanobis": "whitened",
}  # fmt: skip
_START = """
a <- commandArgs(TRUE)[-1]
x <- matrix(readBin("x", "double", file.size("x") / 8), ncol = as.integer(commandArgs(TRUE)[1]), byrow = TRUE)
set.seed(0); timed <- function(call) cat("\\n", system.time(call)[["elapsed"]])
"""


def _printed(code: str, x: Floats, *arguments: object) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        np.ascontiguousarray(x, np.float64).tofile(Path(folder, "x"))
        Path(folder, "peer.R").write_text(_START + code)
        command = ["Rscript", "peer.R", *map(str, (x.shape[-1], *arguments))]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.split()


def _seconds(code: str, x: Floats, *arguments: object) -> float:
    return float(_printed(code, x, *arguments)[-1])


def nmf(x: Floats, ks: range) -> tuple[float, float]:
    """Processor seconds in Brunet's updates at each k, without the package's set-up, and the summed divergence."""
    code = """suppressMessages(library(NMF)); fits <- lapply(a[1]:a[2], function(k) nmf(t(x), k, "brunet"))
    cat("", sum(sapply(fits, function(fit) runtime(fit)[["user.self"]])), sum(sapply(fits, residuals)))"""
    elapsed, divergence = map(float, _printed(code, x, ks[0], ks[-1])[-2:])
    return elapsed, divergence


def consensus_cluster_plus(
    x: Floats, resamples: int, distance: str = "euclidean", linkage: str = "ward", algorithm: str = "hierarchical",
    feature_fraction: float = 1.0, m: float = 2.0,
) -> float:  # fmt: skip
    """Fuzzy c-means inside it is e1071's."""
    names = (_NAMES.get(name, name) for name in (distance, linkage, algorithm))
    return _seconds(_CONSENSUS, x, resamples, *names, feature_fraction, m)


def fuzzy_iterations(x: Floats, fuzzifiers: dict[int, float], distance: str) -> list[float]:
    """The seconds for one of e1071's iterations, at each k."""
    code = """start <- x[sample(nrow(x), a[2]), ] + rnorm(as.integer(a[2]) * ncol(x), sd = 1e-3); library(e1071)
    cat(system.time(fit <- cmeans(x, start, 30, dist = a[1], m = as.numeric(a[3])))[["elapsed"]] / fit$iter)"""
    return [_seconds(code, x, distance, k, m) for k, m in fuzzifiers.items()]


def l1median(blocks: Floats) -> float:
    """Of each block (specimens x replicates x features), by the faster of two of pcaPP's algorithms."""
    code = """library(pcaPP); r <- as.integer(a[1]); median_of <- get(a[2])
    timed(for (round in 1:5) for (s in seq(1, nrow(x), r)) suppressWarnings(median_of(x[s:(s + r - 1), ])))"""
    return min(_seconds(code, blocks, blocks.shape[1], name) for name in ("l1median_VaZh", "l1median_HoCr")) / 5
