"""The course's one pointer widget. It shows a surface and reports touches; it computes nothing."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict, Unicode

from course_lib.explorers.surface import Surface, Touch


class Pointer(AnyWidget):
    """`hear` is given each touch, and a name that the touches of one press or drag share."""

    _esm = files("course_lib.explorers").joinpath("pointer.js").read_text(encoding="utf-8")
    picture = Dict().tag(sync=True)
    answered = Unicode().tag(sync=True)  # the browser holds its next touch until this changes

    def __init__(self, hear: Callable[[Touch, str], None]) -> None:
        super().__init__()
        self._hear = hear
        self.on_msg(self._touched)

    def show(self, surface: Surface) -> None:
        self.surface = surface
        self.picture = {
            "uri": surface.uri,
            "alt": surface.alt,
            "handles": [handle._asdict() for handle in surface.handles],
            "area": surface.area,
            "open": surface.open,
        }

    def _touched(self, _: object, said: dict[str, Any], buffers: object) -> None:
        x, y = self.surface.to_shares.inverted().transform([said["x"], said["y"]]).tolist()
        with self.hold_sync():  # the new picture and the answer travel as one message
            self.answered = said["id"]
            self._hear(Touch(said["kind"], said["handle"], x, y), said["gesture"])
