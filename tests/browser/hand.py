"""A reader's mouse, finger and keys on a picture that can be touched, as real input events."""

import json
from contextlib import contextmanager

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tests.browser import driver

WAYS = ("mouse", "finger")
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


@contextmanager
def opened(browser, server, folder, *cells):
    """A new notebook of these cells, run, on a screen that takes touches. `folder` is served."""
    path = folder / f"hands-{len(list(folder.glob('hands-*')))}.ipynb"
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), path)
    with browser.new_page(viewport={"width": 1280, "height": 1000}, has_touch=True) as page:
        notebook = driver.Notebook(page, *server, path.name)
        notebook.run_all()
        yield notebook
        assert notebook.errors() == []
        page.evaluate("window.jupyterapp.serviceManager.sessions.shutdownAll()")


def ask(notebook, expression):
    """The value of a Python expression in the notebook's kernel, by way of JSON."""
    reply = notebook.page.evaluate(
        f"""async value => (await {driver.NOTEBOOK}.sessionContext.session.kernel.requestExecute(
            {{code: "import json", silent: true, user_expressions: {{value}}}}).done
        ).content.user_expressions.value""",
        f"json.dumps({expression}).encode().hex()",
    )
    assert reply["status"] == "ok", reply
    return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))


class Hand:
    """Works on one surface of the explorer that the notebook calls `explorer`.

    A place is a handle's label, or (x, y) in the units of the surface's axes.
    """

    def __init__(self, notebook, way="mouse", surface=0):
        self.notebook, self.page, self.way, self.at = notebook, notebook.page, way, surface
        self.stage = self.page.locator(".course-stage").nth(surface)
        self._device = self.page.context.new_cdp_session(self.page)

    def handle(self, label):
        return self.stage.get_by_role("button", name=label, exact=True)

    def drag(self, start, *ends, steps=4):
        """Press at `start`, move through `ends`, and let go. With no ends it is a tap."""
        self.stage.scroll_into_view_if_needed()
        here, *path = map(self.pixel, (start, *ends))
        self._event("down", here)
        for there in path:
            for step in range(1, steps + 1):
                self._event(
                    "move", [a + (b - a) * step / steps for a, b in zip(here, there, strict=True)]
                )
            here = there
        self._event("up", here)
        self.notebook.settle()

    tap = drag

    def double_tap(self, place):
        where = self.pixel(place)
        for kind in ("down", "up", "down", "up"):
            self._event(kind, where)
        self.notebook.settle()

    def keys(self, label, *keys):
        self.handle(label).focus()
        for key in keys:
            self.page.keyboard.press(key)
        self.notebook.settle()

    def click(self, label):
        """One of the explorer's ordinary buttons."""
        button = self.notebook.explorers.get_by_role("button", name=label, exact=True)
        button.tap() if self.way == "finger" else button.click()
        self.notebook.settle()

    def pixel(self, place):
        if isinstance(place, str):
            box = self.handle(place).bounding_box()
            return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        surfaces = "[p for p in explorer.current.panels if hasattr(p, 'to_shares')]"
        x, y = ask(self.notebook, f"{surfaces}[{self.at}].to_shares.transform({place}).tolist()")
        box = self.stage.bounding_box()
        return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]

    def _event(self, kind, where):
        if self.way == "mouse":
            self.page.mouse.move(*where)
            if kind != "move":
                getattr(self.page.mouse, kind)()
        else:
            name = {"down": "touchStart", "move": "touchMove", "up": "touchEnd"}[kind]
            points = [] if kind == "up" else [{"x": where[0], "y": where[1]}]
            self._device.send("Input.dispatchTouchEvent", {"type": name, "touchPoints": points})
