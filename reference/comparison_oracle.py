"""Writes fixtures/stats/seeds.json: SciPy's mean and 95% t interval for lists of one value per seed."""

import json
from pathlib import Path

import numpy as np
from scipy import stats

OUT = Path(__file__).parent.parent / "fixtures" / "stats" / "seeds.json"


def case(values: list[float]) -> dict:
    low, high = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    return {"values": values, "mean": float(np.mean(values)), "low": float(low), "high": float(high)}


def main() -> None:
    generator = np.random.default_rng(0)
    cases = [case(generator.uniform(0.6, 1, seeds).round(4).tolist()) for seeds in (2, 3, 5, 30)]
    OUT.write_text(json.dumps(cases) + "\n")


if __name__ == "__main__":
    main()
