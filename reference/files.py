"""Where the project's files are, and how its JSON is written."""

import json
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def write_json(path: Path, value: object, *, compact: bool = False) -> None:
    layout = {"separators": (",", ":")} if compact else {"indent": 2}
    path.write_text(json.dumps(value, **layout) + "\n")
