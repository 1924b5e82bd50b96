"""A finished image, with the words that stand in for it."""

import re
from base64 import b64encode
from dataclasses import dataclass
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

from course_lib.errors import CourseError

Format = Literal["svg+xml", "png", "jpeg"]
_SUFFIXES = {"svg+xml": ".svg", "png": ".png", "jpeg": ".jpg"}


@dataclass(frozen=True, repr=False)
class Picture:
    """`alt` states what the image shows, numbers included: screen readers and nbval read it."""

    data: bytes
    format: Format
    alt: str
    text: str = ""  # a longer text form, such as a tree in indented lines

    @property
    def svg(self) -> str:
        if self.format != "svg+xml":
            raise CourseError(f"This picture is a {self.format} image; its bytes are in .data.")
        return self.data.decode("utf-8")

    @property
    def suffix(self) -> str:
        return _SUFFIXES[self.format]

    @property
    def width(self) -> float:
        """In pixels, as a browser shows it."""
        if self.format != "svg+xml":
            from PIL import Image

            return Image.open(BytesIO(self.data)).width
        size, unit = re.findall(r'<svg[^>]*\swidth="([\d.]+)(\w*)"', self.svg)[0]
        return float(size) * (4 / 3 if unit == "pt" else 1)

    @property
    def cuts(self) -> list[float]:
        """Where its panels meet, as shares of its width. The image notes them in a comment."""
        note = re.search(rb"<!--cuts ([\d. ]*)-->", self.data)
        return [float(cut) for cut in note[1].split()] if note else []

    @property
    def uri(self) -> str:
        return f"data:image/{self.format};base64,{b64encode(self.data).decode('ascii')}"

    def to_html(self) -> str:
        return f'<img alt="{escape(self.alt)}" src="{self.uri}" style="max-width:100%">'

    def save(self, path: str | Path) -> None:
        if Path(path).suffix.lower() != self.suffix:
            raise CourseError(f"Cannot save as {str(path)!r}; end the name with {self.suffix}.")
        Path(path).write_bytes(self.data)

    def __repr__(self) -> str:
        return self.text or self.alt

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        # An <img> shows in a notebook that is not yet trusted; an SVG output would not.
        return {"text/html": self.to_html(), "text/plain": repr(self)}
