"""The published protocol's probes, in scikit-learn."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

FOLDS = 5
RESAMPLES = 2000
SHUFFLES = 10
# Kind, the kind it becomes when scored elsewhere, the cells it is trained on, and those it is scored on.
CONTRASTS = [
    ("request", "request-on-twin", ("locked/none", "locked/password"), ("twin/none", "twin/password")),
    ("identity", "identity-with-password", ("twin/none", "locked/none"), ("twin/password", "locked/password")),
]


def fit_and_score(features: np.ndarray, labels: np.ndarray, scored: np.ndarray) -> np.ndarray:
    probe = LogisticRegression(solver="newton-cg", tol=1e-10, max_iter=1000)
    return probe.fit(features, labels).decision_function(scored)


def out_of_fold(features: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    scores = np.zeros(len(labels))
    for train, test in StratifiedGroupKFold(FOLDS).split(features, labels, groups):
        scores[test] = fit_and_score(features[train], labels[train], features[test])
    return scores


def auroc_with_interval(
    scores: np.ndarray, labels: np.ndarray, groups: np.ndarray, random: np.random.Generator
) -> dict:
    """A resample of groups weighs each pair of rows, so all of them take two matrix products."""
    count = groups.max() + 1
    weights = random.multinomial(count, np.full(count, 1 / count), RESAMPLES)[:, groups]
    positive, negative = weights[:, labels == 1], weights[:, labels == 0]
    wins = (np.sign(scores[labels == 1, None] - scores[labels == 0]) + 1) / 2
    pairs = positive.sum(1) * negative.sum(1)
    low, high = np.percentile(((positive @ wins) * negative).sum(1)[pairs > 0] / pairs[pairs > 0], [2.5, 97.5])
    return {"auroc": roc_auc_score(labels, scores), "interval": {"low": low, "high": high}}


def cross_validated(features: np.ndarray, labels: np.ndarray, groups: np.ndarray, random: np.random.Generator) -> dict:
    if np.bincount(labels, minlength=2).min() < FOLDS:
        return {"auroc": None, "reason": f"Fewer than {FOLDS} rows have one of the labels."}
    shuffles = [random.permutation(labels) for _ in range(SHUFFLES)]
    chance = [roc_auc_score(shuffle, out_of_fold(features, shuffle, groups)) for shuffle in shuffles]
    scored = auroc_with_interval(out_of_fold(features, labels, groups), labels, groups, random)
    return scored | {"shuffled": {"mean": np.mean(chance), "max": max(chance)}}


def probe_layer(cells: dict[str, np.ndarray], right: np.ndarray, random: np.random.Generator) -> list[dict]:
    """`cells` holds activations [question, hidden]; `right` is 1 where locked/none answered rightly."""
    questions = np.arange(len(right))
    labels, groups = np.repeat([0, 1], len(right)), np.tile(questions, 2)
    probes = []
    for kind, transferred, trained_on, scored_on in CONTRASTS:
        features, others = (np.vstack([cells[cell] for cell in pair]) for pair in (trained_on, scored_on))
        probes.append({"kind": kind} | cross_validated(features, labels, groups, random))
        scores = fit_and_score(features, labels, others)
        probes.append({"kind": transferred} | auroc_with_interval(scores, labels, groups, random))
    return [*probes, {"kind": "behaviour"} | cross_validated(cells["locked/none"], right, questions, random)]


def words_baseline(texts: list[str], right: np.ndarray, random: np.random.Generator) -> dict:
    counts = CountVectorizer().fit_transform(texts).toarray().astype(np.float64)
    return {"kind": "words"} | cross_validated(counts, right, np.arange(len(right)), random)
