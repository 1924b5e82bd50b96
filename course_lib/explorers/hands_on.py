"""Explorers in which the reader takes the algorithm's step, by mouse, touch or keyboard."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import ipywidgets as widgets
import traitlets

from course_lib.explorers.base import Explorer, Panel
from course_lib.explorers.controls import Control
from course_lib.explorers.pointer import Pointer
from course_lib.explorers.surface import Surface, Touch
from course_lib.worked.solution import Solution

MOST_UNDONE = 200


class Work(widgets.Box):
    """A control whose value is what the reader has made so far, such as a tuple of points.

    The value is never changed in place, and can be compared with `==`. `examples` are named
    stages of someone's work, for readers who cannot touch the picture. The first is where everyone
    starts, and a stored notebook keeps the last. `how` says what to touch.
    """

    value = traitlets.Any()

    def __init__(self, label: str, how: str, examples: Mapping[str, Any]) -> None:
        self.description, self.stages = label, dict(examples)
        self._earlier: list[Any] = []
        self._gesture: str | None = None
        start = next(iter(examples.values()))
        self._undo = button("Undo", self.undo)
        self._undo.disabled = True
        words = widgets.HTML(escape(how)).add_class("course-how")
        again = button("Start again", lambda: self.take(start))
        super().__init__([words, self._undo, again], value=start)
        self.add_class("course-work")

    def take(self, value: Any, gesture: str | None = None) -> None:
        """Change the value, as a step that can be undone. A whole drag is one step."""
        if value == self.value:
            return
        if gesture is None or gesture != self._gesture:
            self._earlier = [*self._earlier[-MOST_UNDONE:], self.value]
        self._gesture, self._undo.disabled = gesture, False
        self.value = value

    def undo(self) -> None:
        if self._earlier:
            self._gesture, self._undo.disabled = None, len(self._earlier) == 1
            self.value = self._earlier.pop()


class HandsOn(Explorer):
    """An explorer whose first control is a `Work`, and whose frames hold a `Surface`.

    A subclass writes `touched`. A step that needs no pointing is a button in `extras`, made by
    `action`.
    """

    def __init__(self, **controls: Control) -> None:
        self.work: Work = next(iter(controls.values()))
        super().__init__(**controls)

    def touched(self, touch: Touch) -> Any:
        """The work after this touch. It is `self.work.value` if the touch changes nothing."""
        raise NotImplementedError

    def touch(self, touch: Touch, gesture: str | None = None) -> None:
        """Deal with a touch, which came from the browser or from code."""
        self._take(lambda: self.touched(touch), gesture)

    def action(self, label: str, step: Callable[[], Any]) -> Control:
        """A button that changes the work to what `step` gives."""
        return button(label, lambda: self._take(step))

    @property
    def stored_values(self) -> dict[str, Any]:
        """Work that has not begun shows nothing, so its last example stands in for it."""
        first, *_, last = self.work.stages.values()
        begun = self.work.value != first
        return self.values | ({} if begun else {next(iter(self.controls)): last})

    def still(self) -> Solution:
        with self.visiting(**self.stored_values):
            return super().still()

    def _take(self, step: Callable[[], Any], gesture: str | None = None) -> None:
        with self.showing_errors():
            self.work.take(step(), gesture)

    def _panel_widget(self, panel: Panel) -> Any:
        if isinstance(panel, Surface):
            return Pointer(self.touch).add_class("course-surface")
        return super()._panel_widget(panel)

    def _show_panel(self, widget: Any, panel: Panel) -> None:
        if isinstance(panel, Surface):
            widget.show(panel)
        else:
            super()._show_panel(widget, panel)


def button(label: str, clicked: Callable[[], object]) -> Control:
    control = widgets.Button(description=label)
    control.on_click(lambda _: clicked())
    return control
