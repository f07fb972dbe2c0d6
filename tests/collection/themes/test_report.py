"""report.html, in headless Chromium."""

import struct
from itertools import combinations
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.collection.themes.conftest import MARKUP, ODD_NAMES
from tests.collection.themes.tagged import HEATING, WATER


@pytest.fixture(scope="module")
def opened(program, written):
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=program("chromium"), args=["--disable-gpu"]
        )
        page, trouble = chromium.new_page(offline=True), []
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or trouble.append(r.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.goto((written / "report.html").as_uri())
        yield page, trouble


@pytest.fixture
def page(opened):
    page, trouble = opened
    yield page
    assert not trouble


@pytest.mark.parametrize("figure", ["leading", "map", "trends"])
def test_a_name_in_a_figure_leads_to_its_documents(page, figure):
    page.locator(".clusters").get_by_role("button", name="sea walls").click()
    page.locator(f"[data-name={figure}] svg").get_by_text("heat pumps", exact=True).click()
    expect(page.locator("#summary")).to_have_text("In 40 of 230 documents (17.4%)")
    expect(page.locator("#documents li")).to_have_count(40)
    expect(page.locator("#documents li").first).to_contain_text("2023")
    expect(page.locator("#companions button")).to_have_text(["insulation40"])


def test_search_by_keyboard_and_list_every_document(page):
    page.get_by_label("Find a theme").fill("ТЕПЛОВОЙ")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#chosen h2")).to_have_text("тепловой насос")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#documents li")).to_have_count(110)
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()


def test_markup_stays_text(page):
    page.locator(".clusters").get_by_role("button", name=MARKUP).click()
    expect(page.locator("#chosen h2")).to_have_text(MARKUP)
    expect(page.locator("#documents li").first).to_contain_text(f"{MARKUP} 0")
    assert page.locator("img").count() == 0


def test_the_map_names_every_theme_legibly(page):
    boxes = page.locator("[data-name=map] [data-theme] text").evaluate_all(
        "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == len(HEATING + WATER + ODD_NAMES)
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 4


def test_figures_are_saved_with_their_text(page):
    def saved(kind):
        with page.expect_download() as download:
            page.locator("[data-name=leading]").get_by_role("button", name=kind).click()
        assert download.value.suggested_filename == f"themes-leading.{kind.lower()}"
        return download.value.path().read_bytes()

    svg = ElementTree.fromstring(saved("SVG"))
    assert {text.text for text in svg.iterfind(".//{*}text")} >= set(ODD_NAMES)
    [pixels] = struct.unpack(">16xI", saved("PNG")[:20])
    assert pixels == pytest.approx(float(svg.get("width").removesuffix("pt")) * 300 / 72, abs=1)


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.locator("html").evaluate("root => root.scrollWidth") == 360
