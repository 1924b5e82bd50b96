"""See variance: the reader draws new training rows, and the earlier boundaries stay."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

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
from course_lib.figures.palette import INK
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

    def __init__(self, name: str, model: Classifier, new_rows: Floats) -> None:
        self.name, self.model, self.new_rows = name, model, new_rows
        self.canvas = canvas = Canvas(width=470, height=350)
        self.regions = moons_panel(canvas, canvas.axes[0], name)
        self.earlier = [moving_line(canvas, canvas.axes[0], **FAINT) for _ in range(N_SETS - 1)]
        self.newest = moving_line(canvas, canvas.axes[0], c=INK, lw=1.6, zorder=2)
        self.fit = lru_cache(4 * N_SETS)(self._fit)

    def _fit(self, at: int) -> _Fit:
        model = self.model.unfitted_copy().fit(*training_set(at))
        line, rows = (
            boundary(self.regions, model._predict_codes(self.regions.grid)),
            model.training_,
        )
        return _Fit(rows.X, rows.y, line, model._predict_codes(self.new_rows))

    def show(self, sets: range) -> Surface:
        *earlier, newest = map(self.fit, sets)
        for at, line in enumerate(self.earlier):
            line.set_data(earlier[at].line if at < len(earlier) else ([], []))
        self.newest.set_data(newest.line)
        self.regions.show_points(newest.points, newest.codes)
        alt = f"The boundary of {self.name}, over {plural(len(earlier), 'earlier one')}."
        axes = self.regions.axes
        width, height = np.ptp([axes.get_xlim(), axes.get_ylim()], axis=1)
        whole = Handle("resample", f"New rows for {self.name}", 0, 0, width, height, moves=False)
        return on_axes(self.canvas.picture(alt), axes, [whole])


class VarianceExplorer(HandsOn):
    """One tree and a forest, fitted again and again to new training rows from the same source."""

    def __init__(self) -> None:
        X, y = fresh_moons(NOISE)
        self.actual = (y == "B").to_numpy()
        models = {"one tree": CART(), "a forest of 100": RandomForest(random_state=0)}
        self.sides = [_Side(name, model, X.to_numpy()) for name, model in models.items()]
        self.extras = [self.action("New rows", lambda: self.work.value + 1)]
        how = "Press either picture for new training rows."
        super().__init__(count=Work("Training sets", how, {str(n): n for n in (1, 2, 5, 12)}))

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
        return Frame([side.show(sets) for side in self.sides], words)
