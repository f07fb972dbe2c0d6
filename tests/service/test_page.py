"""The page at /, in headless Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.corpus import ABSTRACT, TITLE

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium"), args=["--disable-gpu"]
        )


@pytest.fixture
def page(browser, server):
    page, trouble = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on(
        "request", lambda request: request.url.startswith(server.url) or trouble.append(request.url)
    )
    page.on("pageerror", lambda error: trouble.append(error))
    page.goto(server.url)
    yield page
    page.close()
    assert not trouble


def submit(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.keyboard.press("Control+Enter")


def test_by_keyboard_on_a_phone(page, generator):
    page.get_by_label("Title").focus()
    for part in (TITLE, ABSTRACT):
        page.keyboard.insert_text(part)
        page.keyboard.press("Tab")
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    phrases = generator.generate(ABSTRACT, title=TITLE).keyphrases
    expect(page.locator("#present .phrase")).to_have_text([p.text for p in phrases if p.present])
    expect(page.locator("#absent .phrase")).to_have_text([p.text for p in phrases if not p.present])
    bar, fill = (
        page.locator(selector).first.bounding_box()["width"] for selector in (".bar", ".bar span")
    )
    assert fill / bar == pytest.approx(phrases[0].score, abs=0.01)
    assert page.locator("html").evaluate("root => root.scrollWidth") == 360


def test_markup_stays_text_and_emoji_do_not_shift_highlights(page):
    text = "🦀👩‍🔬 <img src=x onerror=alert(1)> "
    text += "<b>We</b> study coastal erosion. 🌊 Coastal erosion is fast."
    submit(page, text)
    page.locator("#present li", has_text="coastal erosion").first.focus()
    assert (
        "".join(page.locator("mark.chosen").all_text_contents()) == "coastal erosionCoastal erosion"
    )
    assert page.locator("#marked-text").text_content() == text
    assert page.locator("#results img, #results b").count() == 0


def test_the_controls_reach_the_service(page):
    submit(page, ABSTRACT)
    page.get_by_label("Lowest score").fill("0.05")
    with page.expect_request("**/keyphrases") as sent:
        page.get_by_label("Decoder").select_option("parallel")
    assert sent.value.post_data_json == {
        "title": "",
        "text": ABSTRACT,
        "decoder": "parallel",
        "min_score": 0.05,
    }


def test_errors_and_warnings_are_shown(page):
    submit(page, " ")
    expect(page.get_by_role("status").last).to_contain_text("blank")
    submit(page, "Мы изучаем эрозию берегов.")
    expect(page.get_by_role("status").last).to_contain_text("English")
