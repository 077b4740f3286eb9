"""A report in headless Chromium, to read or to use as a person would."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


@contextmanager
def chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser


@contextmanager
def visiting(browser, path, fragment="", **device):
    """A Playwright page. An error in its scripts fails the test."""
    with browser.new_context(offline=True, **device) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(Path(path).resolve().as_uri() + (f"#{fragment}" if fragment else ""))
        yield page
        assert errors == []


def as_printed(page, expression):
    """The value of a JavaScript expression while the page is laid out for the printer."""
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    value = page.evaluate(expression)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.emulate_media(media="screen")
    return value


def smallest_chart_text(page):
    """In pixels on the screen."""
    return page.evaluate(
        """Math.min(...[...document.querySelectorAll("svg text")].map((text) => {
            const {a, b} = text.getScreenCTM();
            return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
        }))"""
    )


def open_page(path, fragment=""):
    """The page's elements after its scripts have run."""
    with chromium() as browser, visiting(browser, path, fragment) as page:
        return LexborHTMLParser(page.content())


def texts(page, selector):
    return [node.text() for node in page.css(selector)]
