import httpx
import pytest

from adagm import Client, DocumentError, OptionError, ServiceError
from benchmarks.server import serving
from tests.corpus import ABSTRACT, TITLE


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr("time.sleep", slept.append)
    return slept


def answering(*responses):
    remaining = iter(responses)
    return httpx.MockTransport(lambda request: next(remaining))


def test_the_client_returns_what_the_generator_does(server, generator):
    with Client(server.url) as client:
        remote = client.generate(ABSTRACT, title=f"\ud83d{TITLE}", top_k=7)
    assert remote.keyphrases == generator.generate(ABSTRACT, title=f" {TITLE}", top_k=7).keyphrases


def test_errors_are_the_generators(server):
    with Client(server.url) as client:
        with pytest.raises(DocumentError, match="blank"):
            client.generate_many([TITLE, ""])
        with pytest.raises(OptionError, match="alpha"):
            client.generate(TITLE, decoder="beam", alpha=0.1)


def test_large_batches_are_split_to_fit_the_server():
    texts = [" ".join(["erosion"] * (1 + number % 7)) for number in range(150)]
    with serving("--max-batch-documents", 20, env={"ADAGM_API_KEY": "k"}) as server:
        results = Client(server.url, api_key="k").generate_many(texts)
        with pytest.raises(ServiceError) as refusal:
            Client(server.url).generate(TITLE)
    assert [result.metrics.tokens for result in results] == [len(text.split()) for text in texts]
    assert (refusal.value.status, refusal.value.code) == (401, "unauthorized")


def test_it_backs_off_as_asked_and_then_more(http, waits):
    answer = http.post("/keyphrases/batch", json={"documents": [{"title": TITLE}]}).json()
    busy = [
        httpx.Response(429, headers={"Retry-After": "3"}),
        httpx.Response(503),
        httpx.Response(503),
    ]
    assert (
        Client(transport=answering(*busy, httpx.Response(200, json=answer)))
        .generate(TITLE)
        .keyphrases
    )
    assert waits[0] >= 3
    assert 0 < waits[1] < waits[2]


def test_it_gives_up_in_the_end(waits):
    with pytest.raises(ServiceError, match="503"):
        Client(retries=2, transport=answering(*[httpx.Response(503, text="<html>")] * 3)).generate(
            TITLE
        )
    assert len(waits) == 2
