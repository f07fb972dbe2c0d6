"""The HTTP contract, against a real server."""

import asyncio
import json
import os
import socket
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import httpx
import pytest

from benchmarks.server import serving
from service.app import create_app
from service.routes import OPEN
from service.settings import Settings
from service.state import State
from tests.commands import adagm, until
from tests.corpus import ABSTRACT, TITLE

JSON = {"Content-Type": "application/json"}
PLAIN = {"Content-Type": "text/plain"}


def problem(response):
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["code"]


def test_the_service_answers_as_the_library_does(http, generator):
    answer = http.post("/keyphrases", json={"title": TITLE, "text": ABSTRACT}).json()
    expected = json.loads(json.dumps(asdict(generator.generate(ABSTRACT, title=TITLE))))
    assert answer | {"metrics": set(answer["metrics"])} == expected | {
        "metrics": set(expected["metrics"])
    }


def test_plain_text_takes_its_options_from_the_query(http):
    options = {"title": TITLE, "top_k": 4, "exclude": ["satellite imagery", "storm surge"]}
    headers = {"Content-Type": "text/plain; charset=UTF-16"}
    plain = http.post(
        "/keyphrases", params=options, content=ABSTRACT.encode("utf-16"), headers=headers
    )
    as_json = http.post("/keyphrases", json=options | {"text": ABSTRACT})
    assert plain.json()["keyphrases"] == as_json.json()["keyphrases"]
    assert len(plain.json()["keyphrases"]) == 4


def test_a_bad_document_does_not_fail_its_batch(http):
    documents = [
        {"id": "a", "text": ABSTRACT},
        {"id": 2, "text": " "},
        {"id": 3, "text": 3},
        None,
        {"id": "big", "text": "x" * 1_000_001},
        {"title": TITLE},
    ]
    results = http.post("/keyphrases/batch", json={"documents": documents, "top_k": 2}).json()[
        "results"
    ]
    assert [result["id"] for result in results] == ["a", 2, 3, None, "big", None]
    assert [r["error"]["status"] if "error" in r else len(r["keyphrases"]) for r in results] == [
        2,
        422,
        422,
        422,
        413,
        2,
    ]
    assert results[0]["metrics"]["batch_size"] == 2


@pytest.mark.parametrize(
    ("body", "headers", "expected"),
    [
        (b"{", JSON, (400, "unreadable_body")),
        (b"", JSON, (400, "unreadable_body")),
        (b"[" * 100_000, JSON, (400, "unreadable_body")),
        (b'{"text": "caf\xe9"}', JSON, (400, "unreadable_body")),
        (b'{"text": "\\ud800"}', JSON, (400, "unreadable_body")),
        (b'{"text": "x", "alpha": NaN}', JSON, (400, "unreadable_body")),
        (b"caf\xe9", PLAIN, (400, "unreadable_body")),
        (b"x" * 1_000_001, PLAIN, (413, "document_too_long")),
        (b"x" * (2**23 + 1), PLAIN, (413, "body_too_large")),
        (b'{"text": "%s", "beam_size": 200}' % (b"x" * 10**6), JSON, (413, "too_much_work")),
        (
            b"text=x",
            {"Content-Type": "application/x-www-form-urlencoded"},
            (415, "unsupported_media_type"),
        ),
        (b"x", {"Content-Type": "text/plain; charset=punycode"}, (415, "unsupported_media_type")),
        (b"x", PLAIN | {"Content-Encoding": "gzip"}, (415, "unsupported_media_type")),
        (b"{}", JSON, (422, "invalid_document")),
        (b"[]", JSON, (422, "invalid_request")),
        (b'{"text": "x", "topk": 1}', JSON, (422, "invalid_request")),
        (b'{"text": "x", "top_k": true}', JSON, (422, "invalid_request")),
        (b'{"text": "x", "alpha": 1e999}', JSON, (422, "invalid_request")),
        (b'{"text": "x", "decoder": "beam", "alpha": 0.1}', JSON, (422, "invalid_request")),
        (b'{"text": "x", "exclude": [%s0]}' % (b"0," * 10**5), JSON, (422, "invalid_request")),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_requests_get_a_problem(http, body, headers, expected):
    assert problem(http.post("/keyphrases", content=body, headers=headers)) == expected


def test_a_chunked_body_has_the_same_limit(http):
    chunks = (b"x" * 2**20 for _ in range(9))
    assert problem(http.post("/keyphrases", content=chunks, headers=PLAIN)) == (
        413,
        "body_too_large",
    )


def test_a_problem_names_its_limit(http):
    response = http.post("/keyphrases/batch", json={"documents": [{"text": "x"}] * 257})
    assert problem(response) == (413, "too_many_documents")
    assert "256" in response.json()["detail"]


@pytest.mark.parametrize(
    "odd", ["\0", "x" * 200_000, "<" * 20_000, "a-" * 10_000, "e" + "\u0301" * 20_000], ids=len
)
def test_odd_text_gets_a_sound_answer(http, odd):
    document = {"title": "Heat pumps", "text": f"Heat pumps {odd} warm homes."}
    phrases = http.post("/keyphrases", json=document).raise_for_status().json()["keyphrases"]
    assert "heat pumps" in [phrase["text"].lower() for phrase in phrases]
    assert all(phrase["text"].isprintable() and len(phrase["text"]) < 100 for phrase in phrases)


def test_other_routes(http):
    assert [http.get(path).status_code for path in ("/healthz", "/readyz", "/docs", "/")] == [
        200
    ] * 4
    assert http.get("/model").json()["device"] == "cpu"
    assert problem(http.get("/nowhere")) == (404, "not_found")
    assert problem(http.get("/keyphrases")) == (405, "method_not_allowed")


def test_logs_have_the_request_id_and_never_the_text(http, server):
    headers = PLAIN | {"X-Request-ID": "trace-1"}
    response = http.post("/keyphrases?title=Zanzibar", content="Zanzibar cloves", headers=headers)
    assert response.headers["x-request-id"] == "trace-1"
    assert http.get("/Zanzibar", headers={"X-Request-ID": "a b"}).headers["x-request-id"] != "a b"
    [entry] = until(lambda: [e for e in server.entries() if e.get("request_id") == "trace-1"])
    assert (entry["route"], entry["status"]) == ("/keyphrases", 200)
    until(lambda: server.entries()[-1]["route"] == "other")
    assert "Zanzibar" not in server.log.read_text()


def test_a_key_guards_the_post_routes_and_the_model():
    with (
        serving(env={"ADAGM_API_KEY": "sesame"}) as server,
        httpx.Client(base_url=server.url) as http,
    ):
        for token in ("", "Bearer wrong", "Basic sesame", "Bearer sésame"):
            headers = {"Authorization": token.encode()}
            for method, path in (
                ("POST", "/keyphrases"),
                ("POST", "/keyphrases/batch"),
                ("GET", "/model"),
            ):
                assert problem(http.request(method, path, headers=headers)) == (401, "unauthorized")
        assert http.post(
            "/keyphrases", json={"text": TITLE}, headers={"Authorization": "Bearer sesame"}
        ).is_success
        assert all(http.get(path).is_success for path in ("/healthz", "/readyz", "/metrics", "/"))


def test_a_new_route_needs_the_key_unless_it_is_marked_open(monkeypatch):
    def add_routes(app, state):
        app.get("/new")(lambda: "secret")
        app.get("/free", tags=OPEN)(lambda: "public")

    monkeypatch.setattr("service.routes.page.add_routes", add_routes)
    app = create_app(State(Settings(api_key="sesame"), None, None, None, None))

    async def status(path):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return (await client.get(f"http://localhost{path}")).status_code

    assert [asyncio.run(status(path)) for path in ("/new", "/free")] == [401, 200]


def test_settings_come_from_variables_and_flags(monkeypatch):
    seen = []
    monkeypatch.setattr("service.cli.supervise", seen.append)
    adagm(
        "serve",
        "--workers",
        3,
        env={"ADAGM_WORKERS": "2", "ADAGM_THREADS": "5", "ADAGM_PORT": "tcp://10.0.0.7:80"},
    )
    assert (seen[0].workers, seen[0].threads, seen[0].host, seen[0].port) == (
        3,
        5,
        "127.0.0.1",
        8000,
    )
    assert "port" in adagm("serve", env={"ADAGM_PORT": "eighty"}, status=2).stderr


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in adagm("serve", "--port", taken.getsockname()[1], status=1).stderr


def test_the_service_keeps_to_its_openapi_schema(server, tmp_path):
    # The schema cannot say that a document is not blank, or that a batch answers faults in place.
    beyond_schema = "positive_data_acceptance,negative_data_rejection"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    flags = [
        "--seed=1",
        "--max-examples=25",
        "--phases=examples,coverage,fuzzing",
        f"--exclude-checks={beyond_schema}",
    ]
    run = subprocess.run(
        [*command, *flags],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env=os.environ | {"NO_COLOR": "1"},
    )
    assert run.returncode == 0, run.stdout
