"""The decision-tree lesson as a class sees it: `course start`, JupyterLab and a real browser."""

import pytest
from playwright.sync_api import expect

from course_lib.explorers.trees import EntropyExplorer
from tests.browser.driver import Notebook, call, sliders

LESSON = "02-decision-trees.ipynb"
EXPLORERS = 3


@pytest.fixture(scope="module")
def opened(browser, server):
    """The lesson, with what it showed before anything ran, and the addresses it asked for."""
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    notebook = Notebook(page, *server, LESSON)
    stored = stills(notebook)
    notebook.run_all()
    yield notebook, stored, requests
    page.close()


@pytest.fixture
def lesson(opened):
    return opened[0]


def stills(notebook):
    """For each explorer shown without its controls, whether the browser could draw its picture."""
    outputs = notebook.page.locator(".jp-OutputArea-output")
    found = outputs.filter(has_text="Run this cell to move the controls")
    expect(found).to_have_count(EXPLORERS, timeout=60_000)
    expect(outputs.filter(has_text="model not found")).to_have_count(0)
    drawn = "node => node.querySelector('img').decode().then(() => true, () => false)"
    return [output.evaluate(drawn) for output in found.all()]


def picture(explorer):
    read = "async img => [...new Uint8Array(await (await fetch(img.src)).arrayBuffer())]"
    return bytes(explorer.locator("img").first.evaluate(read))


def test_the_stored_lesson_shows_its_pictures(opened):
    assert opened[1] == [True] * EXPLORERS


def test_run_all_leaves_every_explorer_live_and_needs_no_network(opened, server):
    lesson, _, requests = opened
    expect(lesson.explorers).to_have_count(EXPLORERS)
    assert lesson.errors() == []
    assert [url for url in requests if url.startswith("http") and server[0] not in url] == []


def test_dragging_a_slider_changes_the_picture(lesson):
    explorer = lesson.explorers.first
    before = picture(explorer)
    lesson.drag(sliders(explorer).first, 5 / 14)
    expect(explorer.locator(".widget-readout").first).to_have_text("5")
    assert picture(explorer) != before


def test_after_a_fast_drag_the_last_value_shows(lesson):
    explorer = lesson.explorers.first
    lesson.drag(sliders(explorer).first, 1, 0, 1, 0, 1, 3 / 14, steps=7)
    # By hand, 3 Yes days and 5 No days have an entropy of 0.954 bits.
    expect(explorer.locator(".course-caption")).to_contain_text("0.954")
    assert picture(explorer) == EntropyExplorer().move(yes=3).panels[0].data


def test_a_screen_reader_is_told_what_the_live_picture_shows(lesson):
    explorer = lesson.explorers.first
    lesson.drag(sliders(explorer).first, 5 / 14)
    expect(explorer.locator("img")).to_have_accessible_name(
        "The entropy curve, marked at a share of 0.500 and 1.000 bits."
    )


def test_a_lesson_that_was_run_and_saved_still_shows_its_pictures_next_day(lesson, browser, server):
    lesson.command("docmanager:save")
    # A copy has the saved outputs and their trust, but a kernel that knows none of the widgets.
    copy = lesson.page.evaluate(
        "name => jupyterapp.serviceManager.contents.copy(name, '').then(file => file.path)", LESSON
    )
    with browser.new_page() as page:
        assert stills(Notebook(page, *server, copy)) == [True] * EXPLORERS


def test_the_server_refuses_a_visitor_without_the_token(server):
    with pytest.raises(OSError, match="403"):
        call(server[0], "wrong", "api/contents")
