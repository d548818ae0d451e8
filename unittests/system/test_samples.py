"""Databases and captures that a release made give the figures that it gave."""
import json
import shutil
from typing import Any

import pytest

from workspace import ROOT, Workspace

SAMPLES = ROOT / "unittests" / "samples"
REPORTS = [{"folder": path.parent.name, **json.loads(line)}
           for path in sorted(SAMPLES.glob("*/reports.jsonl"))
           for line in path.read_text().splitlines()]


def without_additions(today: Any, then: Any) -> Any:
    """Later versions may add fields."""
    if isinstance(today, dict) and isinstance(then, dict):
        return {key: without_additions(today[key], then[key]) for key in today if key in then}
    if isinstance(today, list) and isinstance(then, list) and len(today) == len(then):
        return [without_additions(*pair) for pair in zip(today, then)]
    return today


@pytest.mark.parametrize("kept", REPORTS,
                         ids=lambda kept: " ".join([kept["folder"], *kept["arguments"]]))
def test_same_figures_as_the_release(work: Workspace, kept: Any) -> None:
    shutil.copytree(SAMPLES / kept["folder"], work.folder, dirs_exist_ok=True)
    today = work.report(*kept["arguments"], "--db", "db")
    assert without_additions(today, kept["report"]) == kept["report"]
