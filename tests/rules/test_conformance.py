"""The model-labelled cases of each rulebook."""

import json
from importlib import import_module
from pathlib import Path

import pytest

from rules.engine import RuleError

FOLDER = Path(__file__).parents[2] / "fixtures" / "rules"
CASES = [
    json.loads(line) for file in sorted(FOLDER.glob("*.cases.jsonl")) for line in file.read_text("utf-8").splitlines()
]


def outcome(log):
    """The final state, or the number of the first line that is refused."""
    engine = import_module(f"rules.{log[0]['game'].replace('-', '_')}").ENGINE
    line = 1
    try:
        state = engine.begin(log[0]["options"])
        for event in log[1:]:
            line += 1
            state = engine.apply(state, event).state
    except RuleError:
        return line
    return engine.view(state)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['log'][0]['game']}: {case['name']}")
def test_a_log_ends_as_the_rulebook_says(case):
    result = outcome(case["log"])
    if "error_line" in case:
        assert result == case["error_line"]
    else:
        assert {key: result[key] for key in case["expect"]} == case["expect"]
