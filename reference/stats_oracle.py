"""Writes fixtures/stats/expected.json: what scikit-learn, SciPy and statsmodels give on small seeded arrays.

python reference/stats_oracle.py
python reference/stats_oracle.py --time FOLDER     times scikit-learn on what bench/statistics.ts saved
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from files import ROOT, write_json
from probes import probe_layer

random = np.random.default_rng(0)
Z = stats.norm.ppf(0.975)
TEXTS = ["Zoë has 14 crêpes; ZOË has a b_c", "what's 3.14 + x? 14!", "北京 is the capital of 中国", "a"]


def some_groups(rows: int, largest: int) -> np.ndarray:
    return np.repeat(np.arange(rows), random.integers(1, largest + 1, rows))[:rows]


def folds_of(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    folds = np.zeros(len(labels), int)
    for fold, (_, test) in enumerate(StratifiedGroupKFold(5).split(labels, labels, groups)):
        folds[test] = fold
    return folds


def fold_case(rows: int, classes: int, largest: int) -> dict:
    labels, groups = random.integers(0, classes, rows), some_groups(rows, largest)
    return {"labels": labels, "groups": groups, "folds": folds_of(labels, groups)}


def probe_case(name: str, rows: int, width: int, scale: float, shift: float) -> dict:
    labels, groups = random.integers(0, 2, rows), some_groups(rows, 2)
    values = random.normal(size=(rows, width)) / np.arange(1, width + 1) ** 0.5 + 3
    values[:, 0] += shift * labels
    values[:, -1] = 7
    whole = np.round(values * 64)  # Short in JSON, and exact in float32.
    features, split = whole * scale, {"groups": groups, "cv": StratifiedGroupKFold(5)}
    logistic = LogisticRegression(solver="newton-cholesky", tol=1e-14, max_iter=1000)
    ridge = cross_val_predict(make_pipeline(StandardScaler(), Ridge(alpha=width)), features, labels, **split)
    return {
        "name": name,
        "features": whole.astype(int),
        "scale": scale,
        "labels": labels,
        "groups": groups,
        "logistic": cross_val_predict(logistic, features, labels, method="decision_function", **split),
        "ridge": ridge,
        "components": PCA(2, svd_solver="full").fit(features).components_,
    }


def auroc_case() -> dict:
    labels, groups = random.integers(0, 2, 80), some_groups(80, 3)
    scores = np.round(random.normal(size=80) + labels, 1)  # With ties.

    def resampled(drawn: np.ndarray) -> float:
        return roc_auc_score(labels, scores, sample_weight=np.bincount(drawn, minlength=groups.max() + 1)[groups])

    boot = stats.bootstrap([np.unique(groups)], resampled, n_resamples=10_000, method="percentile", rng=random)
    weights = random.integers(0, 3, (4, 80))
    return {
        "labels": labels,
        "groups": groups,
        "scores": scores,
        "auroc": roc_auc_score(labels, scores),
        "interval": list(boot.confidence_interval),
        "weights": weights,
        "weighted": [roc_auc_score(labels, scores, sample_weight=row) for row in weights],
        "nullDeviation": np.std([roc_auc_score(random.permutation(labels), np.arange(80)) for _ in range(10_000)]),
    }


def clustered_variance(values: np.ndarray, groups: np.ndarray) -> float:
    """Of the mean."""
    options = {"groups": groups, "use_correction": False}
    return sm.OLS(values, np.ones(len(values))).fit(cov_type="cluster", cov_kwds=options).bse[0] ** 2


def paired_case(rows: int, chances: tuple[float, float, float]) -> dict:
    before, after, ceiling = ((random.random(rows) < chance).astype(int) for chance in chances)
    moves, gap = after - before, ceiling - before
    gained, lost = (moves == 1).sum(), (moves == -1).sum()
    up, down = (gained + 1) / (rows + 2), (lost + 1) / (rows + 2)  # Bonett and Price (2012).
    arm = Z * np.sqrt((up + down - (up - down) ** 2) / (rows + 2))

    def fieller(share: float) -> float:
        return (moves - share * gap).sum() ** 2 - Z**2 * (rows * np.var(moves - share * gap) + 2)

    share = moves.sum() / gap.sum()
    return {
        "before": before,
        "after": after,
        "ceiling": ceiling,
        "wilson": proportion_confint(after.sum(), rows, method="wilson"),
        "binomial": stats.binomtest(after.sum(), rows, 0.4, alternative="less").pvalue,
        "mcnemar": mcnemar([[0, gained], [lost, 0]], exact=True).pvalue,
        "oneSided": stats.binom.sf(gained - 1, gained + lost, 0.5),
        "change": [up - down - arm, up - down + arm],
        "share": [share, optimize.brentq(fieller, -9, share), optimize.brentq(fieller, share, 9)],
    }


def grouped_case() -> dict:
    groups = np.repeat(np.arange(14), 3)
    before, after = ((random.random(14)[groups] + random.random(42) / 3 < cut).astype(int) for cut in (0.55, 0.9))
    totals = np.bincount(groups, after - before)
    flips = stats.permutation_test([totals], np.sum, permutation_type="samples", n_resamples=np.inf)
    effective = after.mean() * (1 - after.mean()) / clustered_variance(after, groups)
    padded = np.r_[after - before, [1] * 3, [-1] * 3]
    arm = Z * np.sqrt(clustered_variance(padded, np.r_[groups, [14] * 3, [15] * 3]))
    return {
        "groups": groups,
        "before": before,
        "after": after,
        "p": flips.pvalue,
        "wilson": proportion_confint(after.mean() * effective, effective, method="wilson"),
        "change": [padded.mean() - arm, padded.mean() + arm],
    }


def expected() -> dict:
    ps = np.array([0.01, 0.04, 0.03, 0.005, 0.04, 0.6, 0.9])
    counts = CountVectorizer().fit_transform(TEXTS).toarray()
    paired = [(150, (0.45, 0.6, 0.95)), (40, (0.3, 1, 1)), (60, (0.3, 0, 0.9)), (3000, (0.4, 0.42, 0.8))]
    return {
        "folds": [fold_case(rows, classes, size) for rows in (37, 150) for classes in (2, 4) for size in (1, 2, 6)],
        "probes": [
            probe_case("more features than rows", 40, 60, 1 / 64, 1),
            probe_case("more rows than features", 90, 8, 1 / 64, 1),
            probe_case("large and separable", 40, 60, 2, 8),
            probe_case("large and overlapping", 90, 8, 2, 1),
            probe_case("tiny", 40, 60, 2**-14, 1),
        ],
        "auroc": auroc_case(),
        "paired": [paired_case(*case) for case in paired],
        "grouped": grouped_case(),
        "holm": {"ps": ps, "adjusted": multipletests(ps, method="holm")[1]},
        "words": {"texts": TEXTS, "gram": counts @ counts.T},
    }


def time_sweep(folder: Path) -> None:
    shape = json.loads((folder / "shape.json").read_text())
    right = np.array(shape["right"])
    stored = np.fromfile(folder / "activations.f32", np.float32).astype(np.float64)
    started = time.perf_counter()
    for layer in stored.reshape(shape["layers"], len(shape["cells"]), len(right), -1):
        probe_layer(dict(zip(shape["cells"], layer, strict=True)), right, random)
    print(f"{time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=Path)
    if folder := parser.parse_args().time:
        time_sweep(folder)
    else:
        plain = json.loads(json.dumps(expected(), default=lambda value: value.tolist()))
        write_json(ROOT / "fixtures/stats/expected.json", plain, compact=True)
