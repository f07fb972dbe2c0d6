import pytest

from tests.collection.themes.tagged import answer, two_subjects
from tests.commands import adagm

MARKUP = "</script><img src=x onerror=alert(1)>"
ODD_NAMES = [MARKUP, "=1+1", "$\\frac$ & co", "卷积神经网络", "тепловой насос", "مضخة حرارية"]


@pytest.fixture(scope="package")
def written(tmp_path_factory):
    """The folder of one run on two subjects, and a third whose names are awkward."""
    folder = tmp_path_factory.mktemp("themes")
    lines = [
        answer(i, phrases, title=f"Paper {i}", year=year) for i, phrases, year in two_subjects()
    ]
    lines += [answer(f"odd {i}", ODD_NAMES, title=f"{MARKUP}\x00{i}") for i in range(110)]
    (folder / "tagged.jsonl").write_text("".join(lines))
    adagm("themes", folder / "tagged.jsonl", "-o", folder)
    return folder
