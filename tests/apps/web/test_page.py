"""The page in a real Chromium, against a fake Composer."""

import io
import shutil
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect, sync_playwright

from tests.apps.fakes import fake_app, serving

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def site():
    asked = []
    with serving(fake_app(asked)) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"]), address, asked
        browser.close()


@pytest.fixture
def asked(site):
    return site[2]


@pytest.fixture
def page(site):
    context, address, asked = site
    asked.clear()
    page = context.new_page()
    errors, requested = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requested.append(urlsplit(request.url)))
    page.goto(address)
    expect(page.locator("#to")).to_be_focused()
    page.focus("#body")
    yield page
    page.goto(urljoin(address, "/health"))
    page.evaluate("localStorage.clear()")
    page.close()
    assert not errors
    assert {url.netloc for url in requested if url.netloc} == {urlsplit(address).netloc}


def shows(page, text, field="body"):
    grey = page.locator(f"#{field} + .mirror .grey")
    expect(grey).to_have_js_property("textContent", text)


def holds(page, text, field="body"):
    expect(page.locator(f"#{field}")).to_have_value(text)


def answered(page, draft):
    """Wait for the answer about `draft`, and for the page to have acted on it."""
    return page.expect_request_finished(lambda r: (r.post_data_json or {}).get("draft") == draft)


def settle(page):
    page.evaluate("fetch('/health').then(() => new Promise(requestAnimationFrame))")


def test_tab_takes_the_suggestion_and_undo_takes_back_only_that(page):
    page.keyboard.type("Thanks f")
    shows(page, "or the update")
    page.keyboard.press("Tab")
    holds(page, "Thanks for the update")
    expect(page.locator("#saved")).to_have_text("12")
    page.keyboard.type(".")
    page.keyboard.press("Control+z")
    holds(page, "Thanks for the update")
    page.keyboard.press("Control+z")
    holds(page, "Thanks f")


@pytest.mark.parametrize("key", ["Control+ArrowRight", "Alt+ArrowRight"])
def test_right_takes_one_word_at_a_time(page, key):
    page.keyboard.type("Best")
    shows(page, " regards,\nSam")
    page.keyboard.press(key)
    holds(page, "Best regards,")
    shows(page, "\nSam")
    page.keyboard.press(key)
    holds(page, "Best regards,\nSam")


def test_typing_through_keeps_the_suggestion_without_asking(page, asked):
    page.keyboard.type("Th")
    shows(page, "anks for the update")
    page.keyboard.type("anks for")
    shows(page, " the update")
    assert asked[-1]["draft"] == "Th"
    page.keyboard.type("x")
    shows(page, "")


def test_after_escape_no_key_is_taken_over(page):
    page.keyboard.type("Th")
    shows(page, "anks for the update")
    page.keyboard.press("Escape")
    shows(page, "")
    page.evaluate("taken = []; addEventListener('keydown', (e) => taken.push(e.defaultPrevented))")
    for key in ("Escape", "Control+ArrowRight", "Tab"):
        page.keyboard.press(key)
    assert page.evaluate("taken") == [False] * 4
    holds(page, "Th")
    expect(page.locator("#open")).to_be_focused()


def test_moving_the_caret_hides_the_suggestion_and_brings_none(page):
    page.keyboard.type("Th")
    shows(page, "anks for the update")
    page.keyboard.press("ArrowLeft")
    shows(page, "")
    with answered(page, "Th"):
        page.keyboard.press("End")
    settle(page)
    page.keyboard.press("Control+ArrowRight")
    holds(page, "Th")


def test_a_late_answer_is_never_shown_and_typing_does_not_wait(page):
    with answered(page, "T"):
        page.keyboard.type("T")
    held = []
    page.route("**/v1/suggest", lambda route: held.append(route))
    with page.expect_request("**/v1/suggest"):
        page.keyboard.type("h")
    page.keyboard.type("ey")
    holds(page, "They")
    with page.expect_request(lambda request: request.post_data_json["draft"] == "They"):
        held[0].continue_()
    shows(page, "")
    page.keyboard.press("Tab")
    holds(page, "They")
    held[1].continue_()


def test_composition_is_left_alone(page, asked):
    page.keyboard.type("Th")
    shows(page, "anks for the update")
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "an", "selectionStart": 2, "selectionEnd": 2})
    holds(page, "Than")
    settle(page)
    shows(page, "")
    assert asked[-1]["draft"] == "Th"
    ime.send("Input.insertText", {"text": "an"})
    shows(page, "ks for the update")


def test_the_shortcut_pauses_until_the_next_message(page, asked):
    page.keyboard.type("Th")
    shows(page, "anks for the update")
    page.keyboard.press("Control+\\")
    expect(page.locator("#pause")).not_to_be_checked()
    page.keyboard.type("anks. Th")
    settle(page)
    shows(page, "")
    assert asked[-1]["draft"] == "Th"
    page.click("#discard")
    page.locator("#body").press_sequentially("Th")
    shows(page, "anks for the update")


@pytest.mark.parametrize("draft", ["Hi,\n\n> Thanks f", "Hi,\n\n-- \nBest r"])
def test_nothing_is_suggested_in_a_quote_or_a_signature(page, draft):
    with answered(page, draft):
        page.keyboard.insert_text(draft)
    settle(page)
    shows(page, "")


def test_the_context_and_the_pickers_reach_the_model_on_focus(page, asked):
    page.click("summary")
    context = {"sender": "Sam", "to": "Maya", "subject": "Lunch", "previous": "Noon?"}
    for field, text in context.items():
        page.fill(f"#{field}", text)
    page.select_option("#model", "seq2seq")
    page.select_option("#style", "phrases")
    page.focus("#to")
    settle(page)
    with answered(page, ""):
        page.focus("#body")
    assert asked[-1].items() >= {**context, "model": "seq2seq", "style": "phrases"}.items()


def test_the_subject_completes(page, asked):
    page.locator("#subject").press_sequentially("Bud")
    shows(page, "get review", "subject")
    assert asked[-1]["is_subject"]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    holds(page, "Budget review", "subject")
    expect(page.locator("#body")).to_be_focused()


def test_the_draft_survives_a_reload_and_a_discard_can_be_undone(page):
    page.fill("#to", "Maya")
    page.fill("#body", "Hello")
    page.reload()
    assert "token" not in page.url
    holds(page, "Maya", "to")
    page.click("#discard")
    holds(page, "")
    page.click("#toast-undo")
    page.locator("#body").press_sequentially(" Th")
    holds(page, "Hello Th")
    shows(page, "anks for the update")


def test_copy_and_mailto_carry_the_text_and_no_grey_text(page):
    page.fill("#to", "maya@example.com?bcc=x@example.com")
    page.fill("#subject", "Q&A")
    page.fill("#body", "50% &cc=y\nTh")
    shows(page, "anks for the update")
    page.click("#copy")
    expect(page.locator("#toast")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "50% &cc=y\nTh"
    page.evaluate("addEventListener('click', (event) => event.preventDefault())")
    page.click("#open")
    link = urlsplit(page.get_attribute("#open", "href"))
    assert link.path == "maya@example.com%3Fbcc%3Dx@example.com"
    assert parse_qs(link.query) == {"subject": ["Q&A"], "body": ["50% &cc=y\r\nTh"]}


def test_markup_stays_text_in_the_suggestion_the_announcement_and_the_heatmap(page):
    page.click("#why-toggle")
    page.keyboard.type("<img src=y> Us")
    shows(page, "e <img src=x> tags")
    expect(page.get_by_role("status")).to_contain_text("Suggestion: Use <img src=x> tags")
    expect(page.locator("#why-read")).to_have_text("<img src=y> Us")
    expect(page.locator("main img")).to_have_count(0)


def test_the_why_panel_draws_either_architecture(page):
    page.click("#why-toggle")
    page.keyboard.type("Thanks for the upd")
    expect(page.locator("#why-read")).to_contain_text("Th")
    page.keyboard.press("Backspace")
    expect(page.locator("#heatmap tbody th")).to_have_text(list("date"))
    page.select_option("#layer", index=2)
    page.select_option("#head", index=3)
    expect(page.locator("#heatmap tbody td").nth(3)).to_have_attribute("title", "100%")
    page.select_option("#model", "seq2seq")
    expect(page.locator("#layer")).to_be_hidden()
    expect(page.locator("#heatmap tbody td").first).to_have_attribute("title", "100%")


def test_a_server_that_is_down_is_named_and_typing_goes_on(page):
    page.route("**/v1/suggest", lambda route: route.abort())
    page.keyboard.type("T")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.unroute("**/v1/suggest")
    page.keyboard.type("h")
    shows(page, "anks for the update")
    expect(page.get_by_role("alert")).to_be_empty()


@pytest.mark.parametrize(("width", "zoom"), [(1100, 1), (360, 1), (800, 1.5)])
def test_grey_text_lies_where_it_will_be_typed_after_wrapping_and_scrolling(page, width, zoom):
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate(f"document.documentElement.style.zoom = {zoom}")
    page.evaluate("document.documentElement.style.setProperty('--grey', 'var(--ink)')")
    page.evaluate("document.getElementById('body').spellcheck = false")
    page.keyboard.insert_text("Words that wrap, and\twrap  again. " * 120 + "x" * 200 + "\nTh")
    shows(page, "anks for the update")
    expect(page.locator("#body + .mirror .grey")).to_be_in_viewport(ratio=0.9)
    clip = page.locator(".sheet").bounding_box()
    grey = Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("L")
    page.keyboard.press("Tab")
    typed = Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("L")
    assert ImageChops.difference(grey, typed).getextrema()[1] < 100  # glyph edges may differ
