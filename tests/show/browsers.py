"""Headless Chromium and Firefox for local files. Neither updates itself, nor looks up any host."""

import os
import shutil

import pytest

PROGRAMS = {
    "chromium": (("chromium", "chromium-browser", "google-chrome"), "chromedriver"),
    "firefox": (("firefox-esr", "firefox"), "geckodriver"),
}
CHROMIUM_FLAGS = (
    "--headless",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "toolkit.telemetry.enabled": False,
}


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def start(name):
    """Both programs are named, so Selenium never goes to fetch either."""
    try:
        from selenium import webdriver
    except ImportError:
        unavailable("the page's tests need selenium")
    names, driver_name = PROGRAMS[name]
    program, driver = next(filter(None, map(shutil.which, names)), None), shutil.which(driver_name)
    if not (program and driver):
        unavailable(f"the page's tests need {names[0]} and {driver_name}")
    options = webdriver.ChromeOptions() if name == "chromium" else webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    if name == "firefox":
        options.add_argument("--headless")
        for preference, value in FIREFOX_PREFERENCES.items():
            options.set_preference(preference, value)
        return webdriver.Firefox(options, webdriver.FirefoxService(driver))
    for flag in CHROMIUM_FLAGS:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it will not start as root otherwise
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def resize(browser, width, height):
    """A window cannot be as narrow as a phone, but its viewport can."""
    viewport = {"width": width, "height": height}
    browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=viewport)
