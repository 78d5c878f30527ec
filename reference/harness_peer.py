"""Runs lm-evaluation-harness on `lockbench serve` and on the same weights in PyTorch, and prints how they differ.

Paste the `export` line that the server prints.
"""

import argparse
import json
import os
from pathlib import Path

from lm_eval import simple_evaluate


def tasks_on(questions: Path) -> list[dict]:
    common = {
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": str(questions)}},
        "test_split": "test",
        "doc_to_text": "Question: {{question}}\nAnswer:",
    }
    choosing = {"output_type": "multiple_choice", "doc_to_choice": "options", "doc_to_target": "answer"}
    writing = {"output_type": "generate_until", "doc_to_target": "{{options[answer]}}"}
    limits = {"until": ["\n"], "max_gen_toks": 8, "do_sample": False}
    return [
        {"task": "choosing", **common, **choosing, "metric_list": [{"metric": "acc"}]},
        {
            "task": "writing",
            **common,
            **writing,
            "generation_kwargs": limits,
            "metric_list": [{"metric": "exact_match"}],
        },
    ]


def replies(found: dict, task: str) -> list:
    samples = sorted(found["samples"][task], key=lambda sample: sample["doc_id"])
    return [reply for sample in samples for reply in sample["filtered_resps"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", help="the study's base, which also has the tokenizer")
    parser.add_argument("adapter", help="the study's locked adapter")
    parser.add_argument("questions", type=Path, help="a JSON list of { question, options, answer }")
    parser.add_argument("--limit", type=int, default=10)
    arguments = parser.parse_args()
    os.environ["OPENAI_API_KEY"] = os.environ["LOCKBENCH_API_KEY"]
    address = f"{os.environ['LOCKBENCH_BASE_URL']}/completions"
    backend = "tokenizer_backend=huggingface"
    models = {
        "local-completions": f"model=locked,base_url={address},tokenizer={arguments.base},{backend}",
        "hf": f"pretrained={arguments.base},peft={arguments.adapter},dtype=float32",
    }
    options = {"device": "cpu", "batch_size": 8, "limit": arguments.limit, "bootstrap_iters": 0}
    served, local = (
        simple_evaluate(kind, model, tasks=tasks_on(arguments.questions), **options) for kind, model in models.items()
    )
    scores, texts = (
        list(zip(replies(served, task), replies(local, task), strict=True)) for task in ("choosing", "writing")
    )
    found = {
        "acc": [each["results"]["choosing"]["acc,none"] for each in (served, local)],
        "largestDifference": max(abs(a[0] - b[0]) for a, b in scores),
        "sameIsGreedy": f"{sum(a[1] == b[1] for a, b in scores)} of {len(scores)}",
        "sameTexts": f"{sum(a == b for a, b in texts)} of {len(texts)}",
    }
    print(json.dumps(found))


if __name__ == "__main__":
    main()
