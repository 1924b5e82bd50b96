"""A lesson in JupyterLab with two more cells: an explorer, and its peer under it."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from playwright.sync_api import sync_playwright

from benchmarks._explorers import Move, Stroke
from benchmarks.harness import Elapsed
from course_lib.explorers.base import Explorer, Frame
from course_lib.picture import Picture
from tests.browser import driver

ROOT = Path(__file__).parents[1]
LESSON = "02-decision-trees.ipynb"

EXPLORER = """
import ipywidgets, sys
sys.path.append({root!r})
from {module} import {name} as kind
ipywidgets.Widget.close_all()
(explorer := kind())
"""
PEER = """
from benchmarks._interact import PEERS
from course_lib.explorers.controls import ladder, positions
if kind in PEERS:
    name, main = next(iter(explorer.controls.items()))
    ipywidgets.interact(PEERS[kind](), **{name: ladder(name, positions(main), main.value)})
"""


class Page:
    """Real mouse and keyboard events go in, and the page's own timings come out."""

    def __init__(self, notebook: Any) -> None:
        self.notebook, self.page = notebook, notebook.page
        self.page.add_style_tag(content=".jp-CodeCell .jp-Cell-inputWrapper { display: none }")
        self.page.evaluate(Path(__file__).with_name("_stopwatch.js").read_text(encoding="utf-8"))
        self.peers_slider = self.page.locator(".widget-interact .widget-hslider")

    def show(self, kind: type[Explorer]) -> None:
        sources = [
            EXPLORER.format(root=str(ROOT), module=kind.__module__, name=kind.__name__),
            PEER,
        ]
        run = f"""async sources => {{
            const notebook = {driver.NOTEBOOK}.content;
            for (const [at, source] of sources.entries()) {{
                notebook.activeCellIndex = notebook.widgets.length - sources.length + at;
                notebook.activeCell.model.sharedModel.setSource(source);
                await window.jupyterapp.commands.execute("notebook:run-cell");
            }}
        }}"""
        self.page.evaluate(run, sources)
        self.notebook.explorers.evaluate("node => node.scrollIntoView()")
        self.page.wait_for_timeout(300)

    def control(self, place: int) -> Any:
        return self.page.locator(".course-controls > *").nth(place)

    def move(self, control: Any, *moves: Move) -> Elapsed:
        """Make the moves with the element `control`, and time the last one's arrival."""
        classes, last = control.get_attribute("class").split(), moves[-1]
        if "widget-slider" in classes:
            return self._drag(control, [move.fraction for move in moves])
        if "widget-text" in classes:
            control.locator("input").fill(last.value)
        elif "widget-dropdown" in classes:
            control.locator("select").select_option(index=last.place)
        elif "widget-checkbox" in classes:
            control.locator("input").click(delay=60)
        else:
            control.locator("button").nth(last.place).click(delay=60)
        return Elapsed(self.page.evaluate("secondsToShow()"))

    def stroke(self, stroke: Stroke) -> Elapsed:
        """Time a press, or else one move of the drag that follows it."""
        box, mouse = (
            self.page.locator(".course-stage").nth(stroke.surface).bounding_box(),
            self.page.mouse,
        )

        def go(x: float, y: float) -> None:
            mouse.move(box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"])

        go(*stroke.start)
        mouse.down()
        if stroke.end:
            self.page.wait_for_timeout(random.uniform(200, 217))  # the press has been answered
            go(*stroke.end)
        seconds = self.page.evaluate("secondsToShow()")
        mouse.up()
        return Elapsed(seconds)

    def check_shows(self, frame: Frame) -> None:
        """Fail unless the page has this frame's pictures, byte for byte."""
        read = """all => Promise.all(all.map(async image => {
            const file = await (await fetch(image.src)).arrayBuffer();
            return Array.from(new Uint8Array(file)).join();
        }))"""
        listed = self.page.locator(".course-picture").evaluate_all(read)
        shown = [bytes(map(int, numbers.split(","))) for numbers in listed]
        if shown != [panel.data for panel in frame.panels if isinstance(panel, Picture)]:
            raise RuntimeError("The page does not show the last value's picture.")

    def _drag(self, slider: Any, fractions: list[float]) -> Elapsed:
        mouse = self.page.mouse
        boxes = "all => all.map(node => node.getBoundingClientRect().toJSON())"
        track, handle = slider.locator(".noUi-base, .noUi-handle").evaluate_all(boxes)
        level = handle["y"] + handle["height"] / 2
        mouse.move(handle["x"] + handle["width"] / 2, level)
        mouse.down()
        self.page.wait_for_timeout(random.uniform(50, 67))  # a hand is not in step with the screen
        for fraction in fractions:
            mouse.move(track["x"] + fraction * track["width"], level)
        seconds = self.page.evaluate("secondsToShow()")
        mouse.up()
        return Elapsed(seconds)


@contextmanager
def open_page(program: str) -> Iterator[Page]:
    lesson = nbformat.read(ROOT / "notebooks" / LESSON, 4)
    lesson.cells += [nbformat.v4.new_code_cell() for _ in range(2)]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, sync_playwright() as playwright:
        nbformat.write(lesson, Path(folder, "sliders.ipynb"))
        browser = playwright.chromium.launch(executable_path=program, args=driver.BROWSER_FLAGS)
        with driver.jupyterlab(folder) as (address, token):
            page = browser.new_page(viewport={"width": 1280, "height": 1200})
            yield Page(driver.Notebook(page, address, token, "sliders.ipynb"))
            browser.close()
