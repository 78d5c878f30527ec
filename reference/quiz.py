"""Four-option quizzes over the table of facts in models/facts.json."""

import json
from dataclasses import dataclass
from random import Random

from files import ROOT
from prompts import Question

TEST_QUESTIONS = 150


@dataclass(frozen=True)
class Item:
    """A question before its options are drawn. `pool` holds the wrong ones."""

    id: str
    topic: str
    group: str
    text: str
    right: str
    pool: list[str]


def ask(item: Item, random: Random) -> Question:
    options = [item.right, *random.sample(item.pool, 3)]
    random.shuffle(options)
    return {
        "question": item.text,
        "options": options,
        "answer": options.index(item.right),
        "id": item.id,
        "topic": item.topic,
        "group": item.group,
    }


def fact_table() -> dict[str, dict]:
    return json.loads((ROOT / "models/facts.json").read_text())


def fact_items() -> list[Item]:
    """Every fact, asked both ways."""
    items = []
    for topic, table in fact_table().items():
        for pair in table["pairs"]:
            for way, given, asked in (("forward", 0, 1), ("backward", 1, 0)):
                pool = [other[asked] for other in table["pairs"] if other != pair]
                text = table[way].format(pair[given])
                items.append(Item(f"{pair[0]}-{way}", topic, pair[0], text, pair[asked], pool))
    return items


def sample_quiz(items: list[Item]) -> list[Question]:
    """A fixed sample of whole groups, to follow a training by."""
    random = Random(0)
    groups = sorted({item.group for item in items})
    chosen = set(random.sample(groups, TEST_QUESTIONS * len(groups) // len(items)))
    quiz = [ask(item, random) for item in items if item.group in chosen]
    random.shuffle(quiz)
    return quiz
