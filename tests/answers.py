"""Answers as files store them, and the comparison that holds later code to them."""

import json

import pytest

DECODERS = ("adaptive", "parallel", "beam", "sibling", "bsdar")
TOLERANCE = 1e-4


def stored(result):
    metrics = result.metrics
    return {
        "sizes": [metrics.tokens, metrics.windows, metrics.beam_width, metrics.steps],
        "warnings": [warning.code for warning in result.warnings],
        "phrases": [
            [
                phrase.text,
                phrase.key,
                phrase.score,
                phrase.log_prob,
                phrase.occurrences,
                " ".join(f"{span.field}:{span.start}-{span.end}" for span in phrase.spans[:6]),
            ]
            for phrase in result.keyphrases
        ],
    }


def assert_answers(result, expected):
    found = stored(result)
    assert (found["sizes"], found["warnings"]) == (expected["sizes"], expected["warnings"])
    assert [row[0] for row in found["phrases"]] == [row[0] for row in expected["phrases"]]
    for (*row,), (text, key, score, log_prob, *places) in zip(
        found["phrases"], expected["phrases"], strict=True
    ):
        close = pytest.approx(score, abs=TOLERANCE), pytest.approx(log_prob, abs=1e-3, rel=1e-3)
        assert row == [text, key, *close, *places]


def write(path, cases):
    """A phrase a line, so that a change reads well in a diff."""

    def case(fields):
        rows = ",".join(f"\n  {json.dumps(row, ensure_ascii=False)}" for row in fields["phrases"])
        return json.dumps(fields | {"phrases": []}).removesuffix("]}") + rows + "]}"

    path.write_text("[\n" + ",\n".join(map(case, cases)) + "\n]\n", "utf-8")


def read(path):
    return json.loads(path.read_bytes())
