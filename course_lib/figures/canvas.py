"""A matplotlib figure that is kept, so that a new frame redraws only what moves."""

from io import BytesIO, StringIO
from typing import Any, TypeVar

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, NullFormatter
from PIL import Image

from course_lib.arrays import Floats
from course_lib.figures.panels import cuts_note
from course_lib.figures.renderers import PixelRenderer, VectorRenderer
from course_lib.picture import Picture

Moving = TypeVar("Moving", bound=Artist)

PIXELS_PER_INCH = 120
"""So that matplotlib's usual 10-point text is 17 pixels high, and reads when projected."""
POINTS_PER_INCH = 72


class Canvas:
    """A row of axes, `width` by `height` pixels on white. It never touches pyplot or rcParams.

    Draw what stays, wrap what changes in `moving`, then call `picture` for each frame. For a
    drawing that is made once, call `drawing`. Text shows as typed: write σ and x₁ as such.
    """

    def __init__(
        self, columns: int = 1, width: int = 900, height: int = 360, rows: int = 1, **subplots: Any
    ) -> None:
        size = (width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
        self.figure = Figure(size, PIXELS_PER_INCH, facecolor="white", layout="constrained")
        self._size = (width, height)
        self._pixels = PixelRenderer(width, height, PIXELS_PER_INCH)
        self._surface = _Surface(self.figure, self._pixels)
        grid = self.figure.subplots(rows, columns, squeeze=False, **subplots)
        self.axes: list[Axes] = list(np.ravel(grid))
        for axes in self.axes:
            axes.spines[["top", "right"]].set_visible(False)
        self._moving: list[Artist] = []
        self._background: Any = None
        self._fixed_labels: list[str] = []
        self._cuts = ""

    def moving(self, artist: Moving) -> Moving:
        """Redraw this artist in every frame, over the rest and in order of `zorder`."""
        self._moving.append(artist)
        return artist

    def refresh(self) -> None:
        """Draw everything afresh in the next frame, after a change of limits or labels. Slow."""
        self._background = None

    def picture(self, alt: str) -> Picture:
        """The current frame."""
        if self._background is None:
            self._draw_background()
        self._pixels.restore_region(self._background)
        self._pixels.labels = list(self._fixed_labels)
        for artist in sorted(self._moving, key=Artist.get_zorder):
            artist.draw(self._pixels)
        rgba = self._pixels.buffer_rgba()
        # JPEG encodes several times faster than PNG, and at this quality text stays sharp.
        encoded = BytesIO()
        image = Image.frombuffer("RGBX", self._size, rgba, "raw", "RGBX", 0, 1)
        image.save(encoded, "JPEG", quality=90, subsampling=0, comment=self._cuts)
        frame = Picture(encoded.getvalue(), "jpeg", alt)
        if not self._pixels.labels:
            return frame
        return _labelled(frame, [*self._pixels.labels, self._cuts], *self._size)

    def drawing(self, alt: str, text: str = "") -> Picture:
        """The whole figure as SVG. Its text stays text, so the browser can show any script."""
        self._show_text_as_typed()
        svg = StringIO()
        settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "course"}
        with matplotlib.rc_context(settings):
            self.figure.dpi = POINTS_PER_INCH
            self._surface.renderer = renderer = VectorRenderer(
                *self.figure.bbox.size,
                svg,
                image_dpi=PIXELS_PER_INCH,
                metadata={"Date": None, "Creator": None},
            )
            self.figure.draw(renderer)
            renderer.finalize()
            svg.write(cuts_note(self.figure, self.figure.bbox, renderer))
        self.figure.dpi, self._surface.renderer = PIXELS_PER_INCH, self._pixels
        return Picture(_sized(svg.getvalue(), *self._size).encode(), "svg+xml", alt, text)

    def _draw_background(self) -> None:
        self._show_text_as_typed()
        for artist in self._moving:
            artist.set_animated(True)  # the layout makes room for it, but `draw` leaves it out
        self._pixels.clear()
        self._pixels.labels = self._fixed_labels = []
        self.figure.draw(self._pixels)
        self._cuts = cuts_note(self.figure, self.figure.bbox, self._pixels)
        for artist in self._moving:
            artist.set_animated(False)
        self._background = self._pixels.copy_from_bbox(self.figure.bbox)

    def _show_text_as_typed(self) -> None:
        for axis in (axis for axes in self.figure.axes for axis in (axes.xaxis, axes.yaxis)):
            if isinstance(axis.get_major_formatter(), LogFormatter):  # it writes TeX
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter(NullFormatter())
        for text in self.figure.findobj(Text):
            text.set_parse_math(False)


class _Surface(FigureCanvasBase):
    """Tells a figure which renderer measures its text, when it lays itself out."""

    def __init__(self, figure: Figure, renderer: Any) -> None:
        super().__init__(figure)
        self.renderer = renderer

    def get_renderer(self) -> Any:
        return self.renderer


def moving_line(canvas: Canvas, axes: Axes, **look: Any) -> Line2D:
    """A line, or markers, to be given their points in each frame."""
    return canvas.moving(axes.plot([], [], **look)[0])


def broken(paths: Any) -> Floats:
    """Paths shaped (point, 2) as the x and y of one line, which draws much faster than many."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap, *(part for path in paths for part in (path, gap))]).T


def _labelled(frame: Picture, labels: list[str], width: int, height: int) -> Picture:
    """The frame as SVG, with text over it for the browser to draw."""
    size = f'width="{width}" height="{height}"'
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif"><image {size} href="{frame.uri}"/>{"".join(labels)}</svg>'
    )
    return Picture(svg.encode(), "svg+xml", frame.alt)


def _sized(svg: str, width: int, height: int) -> str:
    """Matplotlib sizes an SVG in points; show it as large as a frame of the same canvas."""
    start, end = svg.index(' width="'), svg.index(' viewBox="')
    return f'{svg[:start]} width="{width}" height="{height}"{svg[end:]}'
