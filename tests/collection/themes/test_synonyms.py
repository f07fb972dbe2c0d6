"""`--merge`."""

import pytest

from adagm.collection.themes.synonyms import read_rules, rules_of
from adagm.errors import InputError
from tests.collection.themes.tagged import ids_by_name, phrase, themes_of


@pytest.fixture
def merged(tmp_path):
    def merge(content, *documents, encoding="utf-8"):
        (tmp_path / "merge.txt").write_bytes(content.encode(encoding))
        return ids_by_name(themes_of(*documents, rules=read_rules(tmp_path / "merge.txt")))

    return merge


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        "label\treplace by\nashp\tHeat pump\nwärmepumpe\tHeat pump\ncase study\t\n",
        "Label,Replace by\r\nashp,Heat pump\r\n\r\nwärmepumpe, Heat pump\r\ncase study\r\n",
        'List\n\n"replace by";"label";"why"\nHeat pump;ashp\nHeat pump;wärmepumpe;de\n;case study',
        "\tlabel\treplace by\n0\tashp\twärmepumpe\n1\twärmepumpe\tHeat pump\n2\tcase study\t\n",
    ],
)
def test_a_vosviewer_thesaurus(merged, content, encoding):
    documents = ["ASHPs", "heat pumps"], ["Wärmepumpe"], ["case study", "noise"]
    assert merged(content, *documents, encoding=encoding) == {"Heat pump": [0, 1], "noise": [2]}


@pytest.mark.parametrize("mark", ["; ", ",", "\t", "，"])
def test_a_theme_a_line(merged, mark):
    content = mark.join(["warmth", "ASHP", "热泵"]) + "\n"
    assert merged(content, ["ASHP"], ["热泵"], ["noise"]) == {"warmth": [0, 1], "noise": [2]}


def test_a_rule_covers_the_whole_theme_but_settles_an_acronym():
    documents = [phrase("heat pump", "HP")], ["HP"], ["heat pumps"], [phrase("horse power", "HP")]
    renamed = themes_of(*documents[:3], rules=rules_of({"warmth": "hp"}))
    assert ids_by_name(renamed) == {"warmth": [0, 1, 2]}
    settled = themes_of(*documents, *[documents[0]] * 2, rules=rules_of({"horse power": ["HP"]}))
    assert ids_by_name(settled) == {"heat pump": [0, 2, 4, 5], "horse power": [1, 3]}


def test_two_spellings_of_a_name_make_one_theme(merged):
    content = "heat pump; ASHP\nHeat pumps; GSHP\n"
    assert merged(content, ["ASHP"], ["GSHP"], ["heat pumps"]) == {"heat pump": [0, 1, 2]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no synonyms"),
        ("a; b\nc, d\n", "merge.txt:2: expected a theme and its synonyms"),
        ("a; x\nb; X\n", r"merge.txt:2: 'X' becomes 'b', but at .*merge.txt:1 'x' becomes 'a'"),
        ("a; b\nb; a\n", "circle: 'b' → 'a' → 'b'"),
        ("label,replace by\n2,4-D,herbicide\n", "merge.txt:2: more cells than the header"),
        ("label,replace by\n,heat\n", "merge.txt:2: the label is empty"),
        ('label,replace by\n"a,b\n', "merge.txt:2: a quote"),
        ("term,replacement\nASHP,heat pump\nlabel,replace by\n", "merge.txt:3: .*header"),
    ],
)
def test_a_doubtful_file_is_refused(merged, content, cause):
    with pytest.raises(InputError, match=cause):
        merged(content, ["a"])
