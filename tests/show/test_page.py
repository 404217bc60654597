"""The page in headless Chromium."""

import os
import shutil
from pathlib import Path

import pytest

from upsolve import cycles, fold, game, segment

HOSTILE = "</script><img src=x onerror=alert(1)>"
RESULTS = {
    "fold": lambda: fold.solve(["0110", "1001", "1001"]),
    "game": lambda: game.solve([[2, 7, 3], [9, 1, 2]]),
    "cycles": lambda: cycles.solve([("<b>", "</script>"), ("</script>", "<!--"), ("<!--", "<b>")]),
    "segment": lambda: segment.Lexicon({HOSTILE: 1, "<": 1}).solve(HOSTILE),
}
SHOWN = """() => [...document.querySelectorAll("svg path, svg text")]
    .filter(shape => !shape.hasAttribute("hidden"))
    .map(shape => shape.getAttribute("d") ?? shape.textContent)"""


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        unavailable("the page's tests need playwright")
    with sync_playwright() as playwright:
        names = "chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path
        if not (program := next(filter(None, map(shutil.which, names)), None)):
            unavailable("the page's tests need a browser: install Chromium")
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        yield playwright.chromium.launch(
            executable_path=program, chromium_sandbox=not is_root, args=["--disable-background-networking"]
        )


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a result's page, and fails if it logs, throws, alerts or fetches anything."""
    trouble, pages = [], []

    def open_page(result, name="page.html", **options):
        result.save_picture(tmp_path / name)
        address = Path(tmp_path, name).as_uri()
        pages.append(page := browser.new_page(offline=True, **options))
        for event in "console", "pageerror", "dialog":
            page.on(event, lambda what: trouble.append(what))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble


@pytest.mark.parametrize("problem", RESULTS)
def test_stepping(opened, problem):
    result = RESULTS[problem]()
    page, steps = opened(result), result._story().steps

    def assert_at(number):
        assert page.inner_text("#count") == f"{number + 1} / {len(steps)}"
        assert page.inner_text("[aria-current] h2") == steps[number].heading
        assert {shape.outline or shape.text for shape in steps[number].draw()} <= set(page.evaluate(SHOWN))

    assert_at(0)
    start = page.evaluate(SHOWN)
    page.click("#next")
    assert_at(1)
    for key, number in ("ArrowRight", 2), ("End", -1), ("ArrowRight", -1), ("ArrowLeft", -2):
        page.keyboard.press(key)
        assert_at(number % len(steps))
    assert page.evaluate(SHOWN) != start
    page.click("li:nth-child(2)")
    page.click("#back")
    page.keyboard.press("ArrowLeft")
    assert_at(0)
    assert page.evaluate(SHOWN) == start
    assert page.locator("img, b").count() == 0


@pytest.mark.parametrize("problem", RESULTS)
def test_a_phone_shows_the_drawing_the_step_and_the_buttons(opened, problem):
    page = opened(RESULTS[problem](), viewport={"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for part in "#drawing", "[aria-current] h2", "#next":
        box = page.locator(part).bounding_box()
        assert box["height"] > 15 and box["y"] + box["height"] <= 640 and box["x"] + box["width"] <= 360


def test_a_picture_follows_light_and_dark(opened):
    def brightness(page, part):
        fill = page.evaluate(f"getComputedStyle(document.querySelector('{part}')).fill")
        return sum(map(int, fill[4:-1].split(",")))

    for scheme, sign in ("light", 1), ("dark", -1):
        page = opened(RESULTS["game"](), "picture.svg", color_scheme=scheme)
        assert sign * (brightness(page, "rect") - brightness(page, ".upsolve-strong text")) > 500
