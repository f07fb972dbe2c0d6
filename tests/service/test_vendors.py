"""Other vendors' routes, through those vendors' own clients."""

import json
import os
import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

import boto3
import httpx
import pytest
import yaml
from annif_client import AnnifClient
from azure.ai.textanalytics import TextAnalyticsClient
from azure.core.credentials import AzureKeyCredential
from azure.core.exceptions import ClientAuthenticationError, HttpResponseError
from botocore.config import Config
from botocore.exceptions import ClientError
from requests import HTTPError

from adagm import Client
from tests.corpus import ABSTRACT
from tests.service.guarded import EROSION, KEY, LONGEST_DOCUMENT, MOST_DOCUMENTS
from tests.service.test_faults import FAILING, words

DOCKER = Path(__file__).parents[2] / "docker"
TEXT = f"🌊👩‍🔬 {ABSTRACT}"
TOO_LONG = "x" * (LONGEST_DOCUMENT + 1)


@pytest.fixture(scope="module")
def comprehend(guarded):
    def client(key=KEY, attempts=1):
        return session.client(
            "comprehend",
            endpoint_url=guarded.url,
            region_name="us-east-1",
            aws_access_key_id=key,
            aws_secret_access_key="unused",
            config=Config(retries={"mode": "standard", "total_max_attempts": attempts}),
        )

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
            patch.setenv(name, os.devnull)
        session = boto3.Session()
        yield client


@pytest.fixture
def azure(guarded):
    def client(key=KEY, **options):
        return TextAnalyticsClient(guarded.url, AzureKeyCredential(key), **options)

    return client


@pytest.fixture
def annif(guarded):
    def client(key=KEY):
        return AnnifClient(guarded.url.replace("//", f"//annif:{quote(key, safe='')}@") + "/v1/")

    return client


@pytest.fixture(scope="module")
def present(guarded):
    with Client(guarded.url, api_key=KEY) as client:
        return client.generate(TEXT, include="present", language="en").keyphrases


def test_comprehend_gives_each_place_in_order_past_an_emoji(comprehend, present):
    found = comprehend().detect_key_phrases(Text=TEXT, LanguageCode="en")["KeyPhrases"]
    assert all(TEXT[p["BeginOffset"] : p["EndOffset"]] == p["Text"] for p in found)
    assert all(a["EndOffset"] <= b["BeginOffset"] for a, b in pairwise(found))
    best = [(p["BeginOffset"], p["EndOffset"]) for p in found if p["Score"] == present[0].score]
    assert best == [(span.start, span.end) for span in present[0].spans]
    assert len(found) > len(best)


def test_a_comprehend_batch_fails_in_part(comprehend):
    detect = comprehend().batch_detect_key_phrases
    answer = detect(TextList=[" ", TEXT, TOO_LONG, words(FAILING)], LanguageCode="en")
    assert [(r["Index"], bool(r["KeyPhrases"])) for r in answer["ResultList"]] == [(1, True)]
    assert [(error["Index"], error["ErrorCode"]) for error in answer["ErrorList"]] == [
        (0, "INVALID_REQUEST"),
        (2, "TEXT_SIZE_LIMIT_EXCEEDED"),
        (3, "INTERNAL_SERVER_ERROR"),
    ]
    assert detect(TextList=[TEXT], LanguageCode="en")["ErrorList"] == []


@pytest.mark.parametrize(
    ("operation", "given", "exception"),
    [
        ("detect_key_phrases", {"Text": " "}, "InvalidRequestException"),
        ("detect_key_phrases", {"Text": TOO_LONG}, "TextSizeLimitExceededException"),
        ("detect_key_phrases", {"Text": words(FAILING)}, "InternalServerException"),
        (
            "detect_key_phrases",
            {"Text": "a", "LanguageCode": "tlh"},
            "UnsupportedLanguageException",
        ),
        ("batch_detect_key_phrases", {"TextList": ["a"] * 6}, "BatchSizeLimitExceededException"),
        ("detect_sentiment", {"Text": "a"}, "UnknownOperationException"),
    ],
)
def test_comprehend_raises_its_own_exceptions(comprehend, operation, given, exception):
    client = comprehend()
    with pytest.raises(client.exceptions.from_code(exception), match=rf"\({exception}\).*: \w"):
        getattr(client, operation)(**{"LanguageCode": "en"} | given)


def test_boto3_retries_an_overload(comprehend, guarded):
    client = comprehend(attempts=8)
    answer = guarded.after_a_refusal(
        "comprehend", lambda: client.detect_key_phrases(Text=TEXT, LanguageCode="en")
    )
    assert answer["KeyPhrases"]
    assert answer["ResponseMetadata"]["RetryAttempts"] > 0


@pytest.mark.parametrize("version", ["2023-04-01", "2022-05-01", "v3.1", "v3.0"])
def test_azure_answers_in_order_and_fails_in_part(azure, present, version):
    documents = [
        {"id": "z", "text": ""},
        {"id": "y", "text": TEXT},
        {"id": "x", "text": TEXT, "language": "tlh"},
        {"id": "w", "text": TOO_LONG},
    ]
    results = azure(api_version=version).extract_key_phrases(documents, show_stats=True)
    assert [(r.id, r.error.code if r.is_error else r.key_phrases) for r in results] == [
        ("z", "InvalidDocument"),
        ("y", [phrase.text for phrase in present]),
        ("x", "UnsupportedLanguageCode"),
        ("w", "InvalidDocument"),
    ]
    assert results[1].statistics.character_count == len(TEXT)


def test_azure_refuses_a_bad_batch_and_other_tasks(azure):
    with pytest.raises(HttpResponseError, match=f"limit is {MOST_DOCUMENTS}") as refused:
        azure().extract_key_phrases(["a"] * (MOST_DOCUMENTS + 1))
    assert (refused.value.status_code, refused.value.error.code) == (400, "InvalidDocumentBatch")
    with pytest.raises(HttpResponseError, match="an id of its own"):
        azure().extract_key_phrases([{"id": "a", "text": "a"}] * 2)
    with pytest.raises(HttpResponseError, match="KeyPhraseExtraction"):
        azure().analyze_sentiment([TEXT])


def test_azures_client_retries_an_overload(azure, guarded):
    [result] = guarded.after_a_refusal("azure", lambda: azure().extract_key_phrases([TEXT]))
    assert result.key_phrases


def test_annif_lists_the_thesauri_as_projects(annif):
    client = annif()
    assert client.api_info["version"]
    assert [project["project_id"] for project in client.projects] == ["coast", "plain"]
    assert client.get_project("coast")["vocab"]["size"] == 3
    for call in (lambda: client.get_project("yso"), lambda: client.suggest("yso", TEXT)):
        with pytest.raises(ValueError, match="no such project"):
            call()


def test_annif_suggests(annif):
    client = annif()
    best, second, *_ = client.suggest("coast", TEXT)
    assert (best["uri"], best["label"], best["notation"]) == (EROSION, "Coastal erosion", None)
    assert [each["uri"] for each in client.suggest("coast", TEXT, limit=1)] == [EROSION]
    between = (best["score"] + second["score"]) / 2
    assert [each["uri"] for each in client.suggest("coast", TEXT, threshold=between)] == [EROSION]
    assert client.suggest("coast", TEXT, limit=0) == []
    assert client.suggest("plain", TEXT)[0]["uri"] == "urn:adagm:plain:Coastal%20erosion"


def test_an_annif_batch_is_a_bare_list_and_never_hides_a_failure(annif):
    documents = [{"text": TEXT, "document_id": "a"}, {"text": ""}]
    first, blank = annif().suggest_batch("coast", documents, limit=1)
    assert (first["document_id"], [each["uri"] for each in first["results"]]) == ("a", [EROSION])
    assert blank == {"document_id": None, "results": []}
    with pytest.raises(HTTPError, match="413") as refused:
        annif().suggest_batch("coast", [*documents, {"text": TOO_LONG}])
    assert refused.value.response.json()["detail"].startswith("document 2:")


def test_annif_refuses_as_annif_does(annif, guarded):
    with pytest.raises(HTTPError, match="400"):
        annif().suggest("coast", TEXT, threshold=2)
    with guarded.full(), pytest.raises(HTTPError, match="429"):
        annif().suggest("coast", TEXT)


def test_a_wrong_key_is_refused_in_each_dialect(comprehend, azure, annif, guarded):
    with pytest.raises(ClientError, match=r"UnrecognizedClientException.*access key id"):
        comprehend("open").detect_key_phrases(Text=TEXT, LanguageCode="en")
    with pytest.raises(ClientAuthenticationError, match="Ocp-Apim-Subscription-Key"):
        azure("open").extract_key_phrases([TEXT])
    for call in (lambda: annif("open").projects, lambda: annif("").suggest("coast", TEXT)):
        with pytest.raises(HTTPError, match="401"):
            call()
    assert httpx.get(guarded.url).is_success  # the page shares Comprehend's path
    assert httpx.post(f"{guarded.url}/page/read").status_code == 401


def test_alerts_and_the_dashboard_cover_the_vendors():
    [group] = yaml.safe_load((DOCKER / "prometheus/alerts.yml").read_text())["groups"]
    panels = json.loads((DOCKER / "grafana/dashboard.json").read_text())["panels"]
    queries = [*group["rules"], *(target for panel in panels for target in panel["targets"])]
    patterns = re.findall(r'route=~?"(/keyphrases.*?)"', " ".join(q["expr"] for q in queries))
    assert patterns
    for route in ("/keyphrases", "comprehend", "azure", "annif"):
        assert all(re.fullmatch(pattern, route) for pattern in patterns)
