"""Web pages as bodies, and metadata that travels with a document."""

import json

import pytest

from adagm import Client, Document, DocumentError
from adagm.formats.readers import html
from service.markup import title_and_text
from tests.corpus import ABSTRACT, TITLE

PAGE = f"""<!doctype html><html><head><title>{TITLE} | A site</title><style>p {{}}</style></head>
<body><nav><a href="/">Cookie policy</a></nav><h1>{TITLE}</h1><script>let a = "<p>";</script>
<p>🌊 R&amp;D at the caf&eacute;<br>goes <b>on</b>ward.<p>{ABSTRACT}<footer>Imprint</footer>"""
METADATA = {"url": "https://example.org/é", "pages": [1, 2.5], "more": {"seen": None}}


def post_page(http, body, kind="text/html", **query):
    return http.post("/keyphrases", content=body, headers={"Content-Type": kind}, params=query)


def test_a_page_is_tagged_as_its_prose_and_spans_count_in_that(http):
    answer = post_page(http, PAGE, top_k=3).json()
    document = {"title": TITLE, "text": f"🌊 R&D at the café goes onward.\n\n{ABSTRACT}"}
    assert answer["document"] == document
    as_json = http.post("/keyphrases", json=document | {"top_k": 3}).json()
    assert answer["keyphrases"] == as_json["keyphrases"] != []
    assert post_page(http, PAGE, title="Mine").json()["document"]["title"] == "Mine"


@pytest.mark.parametrize(
    "markup",
    [
        PAGE,
        "",
        "Bare words, and AT&T",
        "<title>Only a title</title><p>One<p>Two</div>",
        "<h1>Site</h1><main><h1>Story</h1><p>Words<h1>Later</h1></main><p>Outside",
        "<h1>Code</h1><p>A long enough sentence about it.</p><pre>x = 1</pre>",
        "<pre>Nothing but a listing</pre>",
        "<p>From <![if !supportLists]>Word<![endif]> <![odd]>too<svg><text>Icon</text></svg>",
        "<div><nav>Left open</div><p>The text",
        "<h1>Left open<p>The text",
    ],
)
def test_a_body_reads_as_a_file_does(markup):
    assert title_and_text(markup) == html.title_and_text(markup)


@pytest.mark.parametrize(
    ("meta", "encoding", "text"),
    [
        ("iso-8859-1", "cp1252", "The café’s crème"),
        ("shift_jis", "shift_jis", "海岸の侵食"),
        ("windows-1252", "utf-8-sig", "The café’s crème"),
        ("utf-8", "utf-16", "The café’s crème"),
    ],
)
def test_a_page_may_name_its_own_encoding(http, meta, encoding, text):
    body = f'<meta charset="{meta}"><p>{text}'.encode(encoding)
    assert post_page(http, body).json()["document"]["text"] == text


def test_a_page_with_no_prose_or_no_known_encoding_is_refused(http):
    assert post_page(http, "<script>draw()</script>").json()["code"] == "invalid_document"
    assert post_page(http, b"<p>caf\xe9").json()["code"] == "unreadable_body"


def test_metadata_comes_back_on_every_route(http):
    one = http.post("/keyphrases", json={"text": TITLE, "metadata": METADATA}).json()
    page = post_page(http, PAGE, metadata=json.dumps(METADATA)).json()
    documents = [{"text": text, "metadata": METADATA} for text in (TITLE, " ")] + [{"text": TITLE}]
    good, bad, bare = http.post("/keyphrases/batch", json={"documents": documents}).json()[
        "results"
    ]
    assert [each["metadata"] for each in (one, page, good, bad, bare)] == [METADATA] * 4 + [None]


def test_metadata_comes_back_from_the_generator_and_the_client(generator, server):
    documents = [Document(TITLE, metadata=METADATA), {"text": TITLE, "metadata": {"n": 2}}, TITLE]
    with Client(server.url) as client:
        for tagger in (generator, client):
            results = tagger.generate_many(documents)
            assert [result.metadata for result in results] == [METADATA, {"n": 2}, None]
            assert results[0] in set(results)
            with pytest.raises(DocumentError, match=r"document 0: metadata: .*NaN"):
                tagger.generate_many([Document(TITLE, metadata={"year": float("nan")})])


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"a": "é" * 8000}, "it is 16008 bytes of JSON, and the limit is 16000"),
        ([1], "should be a"),
    ],
)
def test_bad_metadata_fails_its_own_document(http, metadata, cause):
    documents = [{"text": TITLE, "metadata": metadata}, {"text": TITLE}]
    bad, good = http.post("/keyphrases/batch", json={"documents": documents}).json()["results"]
    assert bad["error"]["detail"].startswith(f"metadata: {cause}")
    assert good["keyphrases"]
