import pytest
from playwright.sync_api import sync_playwright

from tests.browser import driver
from tests.browser.hand import Hand


# Not for the session: while Playwright is open, its event loop gets in the way of other tests.
@pytest.fixture(scope="module")
def browser():
    program = driver.find_browser()
    if program is None:
        pytest.skip("No Chromium, Chrome or Edge was found; COURSE_BROWSER can name one.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=driver.BROWSER_FLAGS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def server(browser, folder):
    with driver.jupyterlab(folder) as address_and_token:
        yield address_and_token


@pytest.fixture
def notebook(shown):
    """The hands-on explorer that a module's `shown` opens, back at its start."""
    Hand(shown).click("Start again")
    return shown
