"""Rows of two numeric attributes as points, over the regions that a model predicts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from PIL import Image

from course_lib.arrays import Floats, Ints, Labels
from course_lib.encoding import Column, Schema, Table, encode_labels
from course_lib.errors import CourseError, listed
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import INK, class_styles, tint
from course_lib.models import Classifier, Training
from course_lib.pairing import check_same_order
from course_lib.picture import Picture


class Wash(Artist):
    """A grid of colours stretched over its axes. `imshow` takes several times as long."""

    zorder = 0

    def __init__(self, axes: Axes) -> None:
        super().__init__()
        self._image: Image.Image | None = None
        self._box = axes.bbox
        self.set_in_layout(False)
        axes.add_artist(self)

    def set_colours(self, positions: Any, colours: Sequence[str]) -> None:
        """`positions` is shaped (up, across) from the lower left, and indexes up to 256 colours."""
        self._image = Image.fromarray(np.asarray(positions, dtype=np.uint8))
        self._image.putpalette(bytes.fromhex("".join(colour[1:] for colour in colours)))

    def draw(self, renderer: RendererBase) -> None:
        if self._image is None or not self.get_visible():
            return
        left, bottom, width, height = self._box.padded(-1).bounds  # keep off the spines
        scale = renderer.get_image_magnification()
        size = (round(width * scale), round(height * scale))
        pixels = self._image.convert("RGBA").resize(size, Image.Resampling.NEAREST)
        context = renderer.new_gc()
        renderer.draw_image(context, round(left), round(bottom), np.array(pixels))
        context.restore()


class Regions:
    """A scatter of the rows X, y on `axes`. Predict on `grid`, then `paint` or `shade` it."""

    def __init__(
        self,
        canvas: Canvas,
        axes: Axes,
        X: Table,
        y: Column,
        *,
        resolution: int = 200,
        margin: float = 0.08,
        legend: bool = True,
        size: float = 5,
    ) -> None:
        schema = Schema.learn(X)
        if len(schema.names) != 2 or schema.categorical.any():
            raise CourseError(
                f"Regions need exactly two numeric attributes, not {listed(schema.names)}."
            )
        check_same_order(X=X, y=y)
        self.axes = axes
        self.points = schema.encode(X)
        self.classes, self.codes = encode_labels(y)
        self.styles = class_styles(self.classes)

        low, high = np.nanmin(self.points, axis=0), np.nanmax(self.points, axis=0)
        pad = margin * np.where(high > low, high - low, 1)
        low, high = low - pad, high + pad
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        names = schema.names if schema.names != ["x1", "x2"] else ["x₁", "x₂"]
        axes.set(xlabel=names[0], ylabel=names[1])

        centres = (np.arange(resolution) + 0.5) / resolution
        self.across, self.up = (low + np.outer(centres, high - low)).T
        self.shape = (resolution, resolution)
        self.grid = np.array([*map(np.ravel, np.meshgrid(self.across, self.up))]).T

        self.wash = canvas.moving(Wash(axes))
        look = {"ls": "", "ms": size, "mec": "white", "mew": 0.4, "zorder": 3}
        self.markers: list[Line2D] = [
            canvas.moving(axes.plot([], [], marker=marker, color=colour, **look)[0])  # type: ignore[arg-type]
            for colour, marker in self.styles
        ]
        self.show_points(self.points, self.codes)
        if legend:
            axes.legend(
                self.markers,
                map(str, self.classes),
                loc="lower left",
                bbox_to_anchor=(0, 1),
                ncols=min(len(self.classes), 4),
                frameon=False,
                borderpad=0,
                borderaxespad=0.2,
                handletextpad=0,
                columnspacing=0.6,
                markerscale=1.5,
            )

    def show_points(self, points: Floats, codes: Ints) -> None:
        """Replace the points. `codes` are positions in `classes`."""
        for code, markers in enumerate(self.markers):
            markers.set_data(*points[codes == code].T)

    def paint(self, codes: Ints) -> None:
        """Colour each point of `grid` by its predicted class, a position in `classes`."""
        tints = [tint(style.colour, 0.28) for style in self.styles]
        self.wash.set_colours(np.reshape(codes, self.shape), tints)

    def paint_model(self, model: Classifier) -> None:
        """Colour the regions of a model that was fitted on these attributes and classes."""
        self.paint(model._predict_codes(self.grid))

    def shade(self, probabilities: Floats) -> None:
        """As `paint`, from probabilities shaped (point of `grid`, class): paler where less sure."""
        by_class = np.asarray(probabilities).T
        n_classes, levels = len(by_class), min(16, 256 // len(by_class))
        highest, winner = by_class[0], np.zeros(by_class.shape[1], dtype=int)
        for code in range(1, n_classes):
            winner[by_class[code] > highest] = code
            highest = np.maximum(highest, by_class[code])
        sureness = (highest * n_classes - 1) / (n_classes - 1)
        level = np.clip((sureness * levels).astype(int), 0, levels - 1)
        strengths = np.linspace(0.06, 0.34, levels).tolist()
        tints = [tint(style.colour, strength) for style in self.styles for strength in strengths]
        self.wash.set_colours((winner * levels + level).reshape(self.shape), tints)


def points_of(training: Training) -> tuple[dict[str, Floats], Labels]:
    """A classifier's training rows, of numeric attributes, as X and y."""
    return dict(zip(training.schema.names, training.X.T, strict=True)), training.classes[training.y]


def outline(regions: Regions) -> Regions:
    """Give the points a dark edge, so that they stand out from a region of their own colour."""
    for markers in regions.markers:
        markers.set(markeredgecolor=INK)
    return regions


def draw_points(X: Table, y: Column, model: Classifier | None = None, size: float = 5) -> Picture:
    """The rows of two numeric attributes, over the regions of a model fitted on them, if given."""
    canvas = Canvas(width=640, height=420)
    regions = Regions(canvas, canvas.axes[0], X, y, resolution=400, size=size)
    counts = zip(np.bincount(regions.codes), regions.classes, strict=True)
    alt = (
        f"{regions.axes.get_ylabel()} against {regions.axes.get_xlabel()} for "
        f"{listed(f'{count} {label}' for count, label in counts)}"
    )
    if model is not None:
        grid = dict(zip(Schema.learn(X).names, regions.grid.T, strict=True))
        predicted, codes = encode_labels(model.predict(grid))
        known = regions.classes.tolist()
        everyone = known + [label for label in predicted.tolist() if label not in known]
        regions.styles = class_styles(everyone)
        regions.paint(np.array([everyone.index(label) for label in predicted.tolist()])[codes])
        alt += f", over the regions of {model!r}"
    return canvas.drawing(alt + ".")
