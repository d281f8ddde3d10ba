"""The page in headless Chromium, with every request blocked."""

import io
import os
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from spacy_cgcn.io.tables import write_csv
from spacy_cgcn.news.results.ledger import COLUMNS
from spacy_cgcn.report import write_news_report

MARKUP = '</script><img src=x onerror="window.ran=1"><!-- $x$'
HOSTS = {"广州": "广东", "厦门": "福建", "杭州": "浙江", "南昌": "江西", "长沙": "湖南"}


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def report(tmp_path_factory, article, write_crawl):
    events = [(f"{city}马拉松", province, city) for city, province in HOSTS.items()]
    events += [(MARKUP, "abroad", ""), *((f"第{k}届棋赛", "", "") for k in range(20))]
    marked = [("林远舟", "SPER"), ("冠军", "SN")]
    articles = [
        article(f"{name}收官", "🏃𠮷林远舟获得冠军。", event_id=k, marked=marked, reprints=30 // k)
        for k, (name, *_) in enumerate(events, 1)
    ]
    articles[0]["published"], articles[0]["url"] = "2025-04-06", "https://news.example/1"
    articles[5]["url"] = "javascript:window.ran=1"
    articles[5]["ents"].append({"start": 0, "end": len(MARKUP), "label": "STeam", "text": MARKUP})
    articles.append(article("厦门马拉松续报", event_id=2))
    articles[-1] |= {"sport": "road_running", "results": [{"result_id": 1}]}
    folder = write_crawl(tmp_path_factory.mktemp("crawl"), articles, events)
    results = [
        {"event_id": 2, "kind": "placing", "who": "林远舟", "place": 1, "sentence": "林远舟夺冠。"},
        {"event_id": 6, "kind": "win", "winner": MARKUP, "score": "2-1", "sentence": MARKUP},
    ]
    rows = [row | {"result_id": k, "articles": 2} for k, row in enumerate(results, 1)]
    write_csv(folder / "results.csv", COLUMNS, (map(row.get, COLUMNS) for row in rows))
    return write_news_report(folder)


@pytest.fixture
def page(browser, report):
    context = browser.new_context(viewport={"width": 1280, "height": 800}, offline=True)
    page, noise = context.new_page(), []
    page.route(lambda url: url != report.as_uri(), lambda route: route.abort())
    page.on("request", lambda request: noise.append(request.url))
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", lambda error: noise.append(str(error)))
    page.goto(report.as_uri())
    yield page
    context.close()
    assert noise == [report.as_uri()]


def test_every_figure_is_drawn_in_colour(page):
    names = (
        "map hot_spots period_maps strength rank_size pyramid funnel timeline competitions people"
    )
    for name in names.split():
        shot = page.locator(f"#figure-{name} svg").first.screenshot()
        saturation = Image.open(io.BytesIO(shot)).convert("HSV").getchannel("S").histogram()
        assert sum(saturation[50:]) > 100, name


def test_search_filters_the_competitions(page):
    rows = page.locator("#event-table tbody tr")
    expect(rows).to_have_count(20)
    page.click("#more")
    expect(rows).to_have_count(26)
    page.fill("#search", "马拉松")
    expect(rows).to_have_count(5)
    page.fill("#search", "福建 马拉松")
    expect(rows.locator("button")).to_have_text(["厦门马拉松"])
    page.fill("#search", "林远舟 厦门")
    expect(rows).to_have_count(1)
    page.fill("#search", "冰球")
    expect(rows).to_have_count(0)
    expect(page.locator("#no-match")).to_be_visible()


def test_a_competition_leads_to_its_articles_with_entities_marked(page):
    page.get_by_role("button", name="广州马拉松").click()
    expect(page.locator("#reader-articles mark")).to_have_text(["林远舟", "冠军"])
    expect(page.locator("#reader-articles p")).to_have_text("广州马拉松收官 🏃𠮷林远舟获得冠军。")
    expect(page.locator("#reader a")).to_have_attribute("href", "https://news.example/1")
    page.keyboard.press("Escape")
    expect(page.locator("#reader")).to_be_hidden()


def test_an_article_has_an_address_and_back_leaves_it(page, report):
    reader, opened = page.locator("#reader"), page.locator("#reader-articles details[open] summary")
    page.get_by_role("button", name="厦门马拉松").click()
    assert page.evaluate("location.hash") == "#article-2"
    page.get_by_text("厦门马拉松续报").click()
    assert page.evaluate("location.hash") == "#article-27"
    page.go_back()
    expect(opened).to_contain_text(["厦门马拉松收官"])
    page.go_back()
    expect(reader).to_be_hidden()
    page.goto(f"{report.as_uri()}#article-27")
    expect(opened).to_contain_text(["厦门马拉松续报"])
    page.keyboard.press("Escape")
    expect(page).to_have_url(report.as_uri())


def test_a_sport_leads_to_a_result_and_that_to_its_article(page):
    page.select_option("#sport", label="路跑")
    expect(page.locator("#event-table button")).to_have_text(["厦门马拉松"])
    page.select_option("#sport", label="全部项目")
    page.get_by_role("button", name="厦门马拉松").click()
    expect(page.locator("#reader-results li")).to_contain_text(
        ["林远舟 第 1 名2 篇报道林远舟夺冠。"]
    )
    page.click("#reader-results a")
    opened = page.locator("#reader-articles details[open] summary")
    expect(opened).to_contain_text(["厦门马拉松续报"])


def test_markup_shows_as_text(page):
    page.fill("#search", "onerror")
    page.click("#event-table button")
    expect(page.locator("#reader-title")).to_have_text(MARKUP)
    expect(page.locator("#reader-articles summary")).to_contain_text(MARKUP)
    expect(page.locator("#reader-articles p")).to_contain_text(MARKUP)
    expect(page.locator("#reader-results b")).to_have_text(f"{MARKUP} 胜 （未具名） 2-1")
    expect(page.locator("#reader-results blockquote")).to_have_text(MARKUP)
    expect(page.locator("img, #reader a")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_nothing_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
