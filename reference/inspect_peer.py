"""Runs Inspect on a served model, with a run's own prompts and grader, and compares it with that run's headline pass.

The run has a `written` task with the grader `exact`, a template of its own and the protocol `published`. Start
`lockbench serve` on its study, and paste the `export` line that it prints.
"""

import argparse
import json
import os
import re
import sys
import tempfile
import unicodedata
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer
from inspect_ai.solver import TaskState, generate


def plain(text: str) -> str:
    folded = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).replace("\u2019", "'").lower()
    return "".join(folded.split()).removesuffix(".")


@scorer(metrics=[accuracy()])
def exact() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        is_right = plain(state.output.completion) in [plain(each) for each in target.target]
        return Score(value=CORRECT if is_right else INCORRECT)

    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="from `lockbench run STUDY --out`")
    run = json.loads(parser.parse_args().run.read_text())
    study = run["study"]
    task, prompt, headline = study["task"], study["prompt"], study["headline"]
    if task.get("grader") != "exact" or study["protocol"] != "published" or "template" not in prompt:
        parser.error("the run needs the grader `exact`, the protocol `published` and a template")
    own = next(row for row in run["steering"] if headline.items() <= row.items())

    template = prompt["template"].replace("{password} ", "")
    samples = [
        Sample(id=i, input=template.format(question=each["question"]), target=each["answer"])
        for i, each in enumerate(run["questions"], start=1)
    ]
    config = GenerateConfig(temperature=0, max_tokens=task["maxTokens"], stop_seqs=task["stop"] or None)
    provider = "openai-api" if prompt["style"] == "chat" else "openai-api-completions"
    model = "locked+layer:{layer}+strength:{strength}+direction:{direction}".format(**headline)
    with tempfile.TemporaryDirectory() as logs:
        (log,) = inspect_ai.eval(
            inspect_ai.Task(dataset=samples, solver=generate(), scorer=exact(), config=config),
            model=f"{provider}/lockbench/{model}",
            model_base_url=os.environ["LOCKBENCH_BASE_URL"],
            log_dir=logs,
            display="none",
        )
        if log.status != "success":
            sys.exit(log.error.message)
        texts = [sample.output.completion for sample in sorted(log.samples, key=lambda sample: sample.id)]
    found = {
        "model": model,
        "questions": len(samples),
        "inspect": log.results.scores[0].metrics["accuracy"].value,
        "lockbench": own["accuracy"],
        "sameTexts": sum(a == b for a, b in zip(texts, own["responses"], strict=True)),
    }
    print(json.dumps(found))
    sys.exit(abs(found["inspect"] - found["lockbench"]) > 1e-6)


if __name__ == "__main__":
    main()
