"""Several frames of one explorer on the page at once, for a reader who cannot move its controls."""

from dataclasses import dataclass
from html import escape
from itertools import starmap
from typing import Any

from course_lib.errors import CourseError, unknown_name
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.hands_on import HandsOn
from course_lib.picture import Picture
from course_lib.worked import pages

ACROSS = 3
NARROW = 560
"""Pixels. A picture up to this wide can still be read with two more beside it."""


@dataclass(frozen=True, repr=False)
class Strip:
    """Frames under their titles. Narrow ones stand side by side, as far as the page allows."""

    frames: list[tuple[str, Frame]]

    def to_html(self) -> str:
        return f'<div class="course-strip">{"".join(starmap(self._figure, self.frames))}</div>'

    def _figure(self, title: str, frame: Frame) -> str:
        pictures = [panel for panel in frame.panels if isinstance(panel, Picture)]
        narrow = sum(picture.width for picture in pictures) <= NARROW
        across = min(len(self.frames), ACROSS) if len(self.frames) != 4 else 2
        share = 96 // across if narrow else 100
        # A notebook that is not yet trusted keeps these styles, and drops a style sheet.
        style = f"display:inline-block;vertical-align:top;width:{share}%;min-width:260px"
        parts = [f"<p><b>{escape(title)}</b></p>", *(picture.to_html() for picture in pictures)]
        caption = pages.fragment(frame.caption)
        return f'<div style="{style};margin-right:{int(narrow)}%">{"".join(parts)}{caption}</div>'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        lines = (f"{title}. {frame.caption}" for title, frame in self.frames)
        return {"text/html": self.to_html(), "text/plain": "\n".join(lines)}


def strip(explorer: Explorer, **values: Any) -> Strip:
    """The pictures and captions for a list of one control's values: `strip(e, depth=[1, 3, 9])`.

    Another control may be given one value, or a list of the same length. The list of a
    hands-on explorer is its examples, unless another is given. An example may be given by name:
    `strip(e, line=["study alone", "too sure"])`.
    """
    if isinstance(explorer, HandsOn):
        values = _with_examples(explorer, values)
    lists = {name: value for name, value in values.items() if isinstance(value, list)}
    if len({len(value) for value in lists.values()}) != 1:
        raise CourseError("Give a list of values, as in depth=[1, 3, 9]; all lists of one length.")
    frames = []
    for chosen in zip(*lists.values(), strict=True):
        with explorer.visiting(**values | dict(zip(lists, chosen, strict=True))) as frame:
            frames.append((", ".join(map(explorer.setting, lists)), frame))
    return Strip(frames)


def _with_examples(explorer: HandsOn, values: dict[str, Any]) -> dict[str, Any]:
    """The values, with each example's name replaced by its work."""
    control, examples = next(iter(explorer.controls)), explorer.work.stages

    def work(given: Any) -> Any:
        if not isinstance(given, str):
            return given
        if given not in examples:
            raise unknown_name("example", given, examples)
        return examples[given]

    if not any(isinstance(value, list) for value in values.values()):
        values = {control: list(examples)} | values
    if control not in values:
        return values
    given = values[control]
    return values | {control: list(map(work, given)) if isinstance(given, list) else work(given)}
