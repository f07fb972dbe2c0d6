"""Small requests and their right results, which are model-labelled."""

import json
from pathlib import Path

import pytest

CASES = {
    case["id"]: case
    for file in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for case in map(json.loads, file.read_bytes().splitlines())
}
MISSED = {"ticket-refund": "refund", "whole-tennis-balls": "tennis balls"}
"""The default search does not propose these phrases."""


def plain(text):
    return text[0].lower() + text[1:]


@pytest.mark.parametrize("name", CASES)
def test_case(generator, name, request):
    if name in MISSED:
        request.applymarker(pytest.mark.xfail(reason=f"no '{MISSED[name]}'", strict=True))
    case = CASES[name]
    found = {plain(p.text): p for p in generator.generate(**case["request"]).keyphrases}

    def among(field):
        return [text for text in dict.fromkeys(map(plain, case.get(field, ()))) if text in found]

    assert len(among("has")) == len(case.get("has", ())), list(found)
    assert among("lacks") == [], list(found)
    assert len(among("exactly_one_of")) == ("exactly_one_of" in case), list(found)
    assert case.get("at_least", 0) <= len(found) <= case.get("at_most", 200)
    for text, count in case.get("spans", {}).items():
        assert len(found[plain(text)].spans) == count
