"""See variance: the reader draws new training rows, and the earlier boundaries stay."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from course_lib.arrays import Floats, Ints
from course_lib.ensembles import RandomForest
from course_lib.ensembles.variance import disagreement
from course_lib.explorers.base import Frame
from course_lib.explorers.ensembles.examples import fresh_moons
from course_lib.explorers.hands_on import HandsOn, Work
from course_lib.explorers.surface import Handle, Surface, Touch, on_axes
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.ensembles.boundaries import (
    FAINT,
    N_SETS,
    NOISE,
    boundary,
    moons_panel,
    training_set,
)
from course_lib.figures.palette import INK, tint
from course_lib.models import Classifier
from course_lib.trees import CART
from course_lib.worked.text import percent, plural


class _Fit(NamedTuple):
    points: Floats
    codes: Ints
    line: Floats
    said: Ints  # its class for each new row


class _Side:
    """One kind of model, with its boundary on each of the latest training sets."""

    def __init__(
        self, canvas: Canvas, axes: Axes, name: str, model: Classifier, new_rows: Floats
    ) -> None:
        self.model, self.new_rows = model, new_rows
        self.regions = moons_panel(canvas, axes, name)
        for markers in self.regions.markers:  # beneath the lines, which are the subject
            markers.set(zorder=0.5, ms=3.5, mew=0, color=tint(str(markers.get_color()), 0.55))
        self.earlier = [moving_line(canvas, axes, **FAINT) for _ in range(N_SETS - 1)]
        self.newest = moving_line(canvas, axes, c=INK, lw=1.4, zorder=2)
        self.fit = lru_cache(4 * N_SETS)(self._fit)

    def _fit(self, at: int) -> _Fit:
        model = self.model.unfitted_copy().fit(*training_set(at))
        line, rows = (
            boundary(self.regions, model._predict_codes(self.regions.grid)),
            model.training_,
        )
        return _Fit(rows.X, rows.y, line, model._predict_codes(self.new_rows))

    def show(self, sets: range) -> None:
        *earlier, newest = map(self.fit, sets)
        for at, line in enumerate(self.earlier):
            line.set_data(earlier[at].line if at < len(earlier) else ([], []))
        self.newest.set_data(newest.line)
        self.regions.show_points(newest.points, newest.codes)


class VarianceExplorer(HandsOn):
    """One tree and a forest, fitted again and again to new training rows from the same source."""

    def __init__(self) -> None:
        X, y = fresh_moons(NOISE)
        self.actual = (y == "B").to_numpy()
        models = {"one tree": CART(), "a forest of 50": RandomForest(50, random_state=0)}
        self.canvas = canvas = Canvas(2, 920, 380)
        self.sides = [
            _Side(canvas, axes, name, model, X.to_numpy())
            for axes, (name, model) in zip(canvas.axes, models.items(), strict=True)
        ]
        self.extras = [self.action("New rows", lambda: self.work.value + 1)]
        how = "Press the picture for new training rows."
        super().__init__(count=Work("Training sets", how, {str(n): n for n in (1, 2, 4, 8)}))

    def touched(self, touch: Touch) -> int:
        return int(self.work.value + (touch.kind == "press"))

    def frame(self, count: int) -> Frame:
        sets = range(max(0, count - N_SETS), count)
        said = [np.array([side.fit(at).said for at in sets]) for side in self.sides]
        tree, forest = (percent(np.mean(each != self.actual), 1) for each in said)
        words = (
            f"{'The last ' * (count > N_SETS)}{plural(len(sets), 'training set')}; the best "
            f"boundary is dashed. Mean error on new rows: tree **{tree}**, forest **{forest}**."
        )
        if count > 1:
            trees, forests = (percent(disagreement(each), 1) for each in said)
            words += f" Two trees disagree on **{trees}** of them, two forests on **{forests}**."
        return Frame([self._surface(sets)], words)

    def _surface(self, sets: range) -> Surface:
        for side in self.sides:
            side.show(sets)
        earlier = plural(len(sets) - 1, "earlier one")
        picture = self.canvas.picture(f"The boundaries of a tree and a forest, over {earlier}.")
        first = self.canvas.axes[0]
        both = Bbox.union([axes.bbox for axes in self.canvas.axes])
        box = both.transformed(first.transData.inverted())
        x, y = box.get_points().mean(axis=0)
        whole = Handle("resample", "Draw new rows", x, y, box.width, box.height, moves=False)
        return on_axes(picture, first, [whole])
