"""The page at /, and /docs, in headless Chromium."""

import csv
import re
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.corpus import ABSTRACT, TITLE
from tests.service.guarded import KEY

expect.set_options(timeout=30_000)

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
BATCH = "**/keyphrases/batch"


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium"), args=["--disable-gpu"]
        )


@pytest.fixture(scope="module")
def tab(browser):
    """One for most tests, since a new one costs more than a test does."""
    return browser.new_page(locale="en-GB", permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(tab, server, request):
    trouble = []

    def watch(sent):
        if not sent.url.startswith((server.url, "blob:")):
            trouble.append(sent.url)

    def note(error):
        trouble.append(error)

    tab.on("request", watch)
    tab.on("pageerror", note)
    tab.set_viewport_size(PHONE)
    tab.goto(f"{server.url}/?{request.node.name}")  # its own URL, or this would be a reload
    yield tab
    tab.unroute_all()
    tab.remove_listener("request", watch)
    tab.remove_listener("pageerror", note)
    assert not trouble


@pytest.fixture
def intercept(page):
    """Routes the page's batch requests to a handler.

    Chromium can let a request slip past the first route that a loaded page is given, so one is in
    place before the page loads.
    """
    page.route(BATCH, lambda route: route.continue_())
    page.reload()
    return partial(page.route, BATCH)


def text_box(page):
    return page.get_by_label("Text", exact=True)


def submit(page, text):
    text_box(page).fill(text)
    page.keyboard.press("Control+Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def settled(page, state="done"):
    expect(page.locator("#output")).to_have_attribute("data-state", state)


def says(page, words):
    expect(page.get_by_role("status")).to_contain_text(words)
    expect(page.get_by_role("status")).to_be_in_viewport()


def open_file(page, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, "Open files")
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def downloaded(page, delimiter=","):
    with page.expect_download() as download:
        press(page, "Download CSV")
    content = Path(download.value.path()).read_bytes().decode()
    assert content.startswith("\ufeff")
    return list(csv.DictReader(content[1:].splitlines(keepends=True), delimiter=delimiter))


def test_by_keyboard_on_a_phone(page, generator):
    page.get_by_label("Title").focus()
    for part in (TITLE, ABSTRACT):
        page.keyboard.insert_text(part)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    phrases = generator.generate(ABSTRACT, title=TITLE).keyphrases
    present = [phrase for phrase in phrases if phrase.present]
    expect(page.locator("#present .phrase")).to_have_text([p.text for p in present])
    expect(page.locator("#absent .phrase")).to_have_text([p.text for p in phrases if not p.present])
    expect(page.locator("#present li").first).to_be_in_viewport()
    page.get_by_role("button", name="Download CSV").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#place")).to_have_text(f"{present[0].text}: 1 of {present[0].occurrences}")
    assert page.locator("html").evaluate("root => root.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_phrase_is_followed_through_a_long_text(page, viewport):
    page.set_viewport_size(viewport)
    filler = "And so it was, and so it will be. " * 60
    submit(page, "\n\n".join([filler, ABSTRACT, filler, ABSTRACT, filler]))
    phrase = page.get_by_role("button", name=re.compile("^coastal erosion 4", re.IGNORECASE))
    phrase.click()
    for place, button in (
        (1, "Next"),
        (2, "Next"),
        (3, "Previous"),
        (2, "Previous"),
        (1, "Previous"),
    ):
        expect(page.locator("#place")).to_contain_text(f": {place} of 4")
        expect(page.locator("mark.current").first).to_be_in_viewport()
        press(page, f"{button} place")
    with page.expect_response(BATCH):
        page.get_by_label("Which kinds").select_option("In the text")
    settled(page)
    expect(page.locator("#place")).to_contain_text(": 4 of 4")
    expect(phrase).to_have_attribute("aria-pressed", "true")


def test_markup_stays_text_and_emoji_do_not_shift_highlights(page):
    text = "🦀👩‍🔬 <img src=x onerror=alert(1)> "
    text += "<b>We</b> study coastal erosion. 🌊 Coastal erosion is fast."
    submit(page, text)
    page.get_by_role("button", name=re.compile("^coastal erosion 2", re.IGNORECASE)).click()
    marked = "".join(page.locator("mark.chosen").all_text_contents())
    assert marked == "coastal erosionCoastal erosion"
    assert page.locator("#marked-text").text_content() == text
    assert page.locator("#results img, #results b").count() == 0


def test_the_controls_reach_the_service(page):
    page.get_by_label("How many").select_option("10")
    page.get_by_label("Style").select_option("An editor's tags")
    page.get_by_label("Language").select_option("English")
    page.get_by_text("Advanced").click()
    page.get_by_label("leave out").fill("beaches\n\nsalt marshes")
    page.get_by_label("Decoder").select_option("parallel")
    expect(page.get_by_label("Decoder")).to_have_accessible_description(re.compile("first word"))
    with page.expect_request(BATCH) as sent:
        submit(page, ABSTRACT)
    assert sent.value.post_data_json == {
        "documents": [{"title": "", "text": ABSTRACT}],
        "top_k": 10,
        "style": "tags",
        "language": "en",
        "exclude": ["beaches", "salt marshes"],
        "decoder": "parallel",
    }
    expect(page.locator(".phrase")).to_have_count(10)
    page.get_by_label("Lowest score").fill("50")
    page.keyboard.press("Enter")
    says(page, "Lowest score: give a number from 0 to 1")


def test_phrases_are_copied_and_downloaded(page, generator):
    phrases = generator.generate(ABSTRACT).keyphrases
    submit(page, ABSTRACT)
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").split("\n") == [p.text for p in phrases]
    rows = downloaded(page)
    assert [row["phrase"] for row in rows] == [phrase.text for phrase in phrases]
    assert float(rows[0]["score"]) == pytest.approx(phrases[0].score, abs=0.001)


def test_a_spreadsheet_comes_back_tagged_with_its_own_columns(page):
    lines = ["title;abstract;2024", f"=Café;{ABSTRACT};-3", ";;empty", 'Stray;"quote;1']
    open_file(page, "papers.csv", "\r\n".join(lines).encode("cp1252"))
    says(page, "1 document tagged, and 2 could not be.")
    good, blank, unread = downloaded(page)
    assert list(good)[:4] == ["title", "abstract", "2024", "keyphrases"]
    assert (good["title"], good["2024"], blank["2024"]) == ("'=Café", "-3", "empty")
    assert "coastal erosion" in good["keyphrases"].lower()
    assert "blank" in blank["notes"]
    assert "papers.csv" in unread["notes"]


def test_a_file_can_be_told_its_column_and_a_bad_one_costs_no_text(page):
    text_box(page).fill("My draft")
    open_file(page, "odd.csv", f'foo,bar\n1,"{ABSTRACT}"\n'.encode())
    says(page, "Column that holds the text")
    expect(text_box(page)).to_have_value("My draft")
    page.get_by_label("Column that holds").fill("bar")
    page.keyboard.press("Enter")
    expect(text_box(page)).to_have_value(ABSTRACT)
    settled(page)
    press(page, "Go back")
    expect(text_box(page)).to_have_value("My draft")


def test_dropped_files_become_a_collection(page):
    files = page.evaluate_handle(
        """texts => {
            const dropped = new DataTransfer();
            texts.forEach((text, n) => dropped.items.add(new File([text], `${n}.txt`)));
            return dropped;
        }""",
        [ABSTRACT, TITLE],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    says(page, "2 documents tagged.")
    page.get_by_role("button", name="1.txt").click()
    expect(page.locator("#marked-text")).to_have_text(TITLE)


def test_an_old_result_never_passes_for_the_new_one(page, intercept):
    submit(page, ABSTRACT)
    settled(page)
    text_box(page).fill(TITLE)
    settled(page, "stale")
    held = []
    intercept(lambda route: held.append(route))
    with page.expect_request(BATCH):
        page.keyboard.press("Control+Enter")
    says(page, "Finding")
    expect(page.get_by_role("button", name="Copy")).to_be_disabled()
    expect(page.locator("#results")).to_have_css("opacity", "0.35")
    held[0].continue_()
    expect(page.locator("#marked-text")).to_have_text(TITLE)


def test_back_and_the_example_lose_nothing(page, server):
    page.get_by_label("Language").select_option("English")
    text_box(page).fill(ABSTRACT)
    for _ in range(2):
        press(page, "Try an example")
    expect(page.locator("#marked-text")).to_contain_text("heat pumps")
    page.go_back()
    expect(text_box(page)).to_have_value(ABSTRACT)
    page.goto(f"{server.url}/healthz")
    page.go_back()
    expect(page.locator("#marked-text")).to_have_text(ABSTRACT)
    expect(page.get_by_label("Language")).to_have_value("en")


def test_each_mishap_gets_a_sentence(page, intercept):
    for text, words in ((" ", "The text is blank"), ("? ! ?", "No keyphrases were found")):
        submit(page, text)
        says(page, words)
    for answer, words in (
        (lambda route: route.abort(), "cannot be reached"),
        (lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), "(HTTP 502)"),
        (lambda route: route.fulfill(body="<h1>Sign in</h1>"), "sign-in page"),
    ):
        intercept(answer)
        submit(page, ABSTRACT)
        says(page, words)
        expect(page.locator("#results")).to_be_hidden()


def test_a_key_a_thesaurus_and_a_german_spreadsheet(browser, guarded):
    page = browser.new_page(locale="de-DE", viewport=PHONE)
    page.goto(guarded.url)
    expect(page.get_by_label("API key")).to_be_focused()
    page.get_by_label("API key").fill("wrong ключ")
    submit(page, ABSTRACT)
    expect(page.locator("#key-help")).to_have_text("That API key is not the right one.")
    expect(page.locator("#key-help")).to_be_in_viewport()
    page.get_by_label("API key").fill(KEY)
    page.keyboard.press("Enter")
    page.get_by_label("Thesaurus").select_option("coast")
    expect(page.locator("#subjects .phrase").first).to_have_text("Coastal erosion")
    row = downloaded(page, ";")[0]
    assert (row["kind"], row["uri"][:8], row["score"][1]) == ("subject", "https://", ",")
    # More documents than this server takes at once.
    open_file(page, "many.jsonl", f'{{"text": "{ABSTRACT}"}}\n'.encode() * 7)
    says(page, "7 documents tagged.")
    page.close()


def test_the_docs_need_no_internet_and_their_examples_succeed(page, server):
    page.set_viewport_size(DESKTOP)
    page.goto(f"{server.url}/docs")
    for path, kinds in {
        "/keyphrases/batch": ["application/json"],
        "/keyphrases": ["application/json", "text/plain", "text/html"],
    }.items():
        block = page.locator(".opblock", has=page.locator(f'[data-path="{path}"]'))
        block.locator(".opblock-summary-control").click()
        for kind in kinds:
            block.get_by_label("Request content type").select_option(kind)
            with page.expect_response(f"**{path}*") as answer:
                block.get_by_role("button", name="Execute").click()
            assert answer.value.request.headers["content-type"] == kind
            body = answer.value.json()
            assert all(each["keyphrases"] for each in body.get("results", [body]))
