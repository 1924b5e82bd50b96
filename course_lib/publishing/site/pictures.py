"""Pictures as files beside a page, so that a browser fetches only those that are looked at."""

import re
from base64 import b64decode
from hashlib import sha256
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import cast

from PIL import Image

from course_lib.picture import Format, Picture

FOLDER = "pictures"
_EMBEDDED = re.compile(r'<img [^>]*?src="data:image/(png|jpeg|svg\+xml);base64,([\w+/=]+)"[^>]*>')
_ALT = re.compile(r' alt="([^"]*)"')
_LINKED = re.compile(rf'src="{FOLDER}/(\w+\.(?:svg|webp))"')


class Pictures:
    """The pictures of one page, each kept once."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def take(self, html: str) -> str:
        """The same HTML, with links in the place of embedded pictures."""
        return _EMBEDDED.sub(self._link, html)

    def weight(self, html: str) -> int:
        """The bytes of this HTML and of the pictures that it links."""
        return len(html.encode()) + sum(len(self._files[name]) for name in self._linked(html))

    def save(self, html: str, beside: Path) -> None:
        """Write the pictures that this HTML links."""
        (beside / FOLDER).mkdir(parents=True, exist_ok=True)
        for name in self._linked(html):
            (beside / FOLDER / name).write_bytes(self._files[name])

    def _linked(self, html: str) -> set[str]:
        return set(_LINKED.findall(html)) & self._files.keys()

    def _link(self, match: re.Match[str]) -> str:
        picture = Picture(b64decode(match[2]), cast(Format, match[1]), "")
        drawn = picture.format == "svg+xml"
        name = sha256(picture.data).hexdigest()[:16] + (".svg" if drawn else ".webp")
        if name not in self._files:
            self._files[name] = picture.data if drawn else _webp(picture.data)
        return _in_pieces(picture, f"{FOLDER}/{name}", "".join(_ALT.findall(match[0])))


def _in_pieces(picture: Picture, link: str, alt: str) -> str:
    """A window on each panel of the one image. The windows stack where a screen is narrow."""
    pieces = []
    for left, right in pairwise([0, *picture.cuts, 1]):
        share = right - left
        sizes = f"--width:{share * picture.width:.0f};--share:{share:.4f};--left:{left:.4f}"
        pieces.append(f'<span style="{sizes}"><img alt="{alt * (not left)}" src="{link}"></span>')
    return f'<span class="course-pieces">{"".join(pieces)}</span>'


def _webp(data: bytes) -> bytes:
    packed = BytesIO()
    Image.open(BytesIO(data)).save(packed, "webp", quality=85, method=2)
    return packed.getvalue()
