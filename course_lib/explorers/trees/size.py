"""How big should a tree be? Depth, pruning, instability, and a tree for numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from course_lib import datasets
from course_lib.arrays import Floats, Ints
from course_lib.evaluation import train_test_split
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import choice, ladder, slider
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.cuts import Plane
from course_lib.figures.palette import ACCENT, BLUE, GREY, INK, tint
from course_lib.figures.regions import Regions
from course_lib.figures.sketch import TreeSketch
from course_lib.frozen import Stream
from course_lib.trees import CART, CARTRegressor
from course_lib.worked.text import bold, md, number, percent, plural

DEPTHS = range(17)
LABEL_NOISE = {"0%": 0.0, "10%": 0.1, "20%": 0.2, "30%": 0.3}
ALPHAS = (0, 0.004, 0.005, 0.006, 0.008, 0.01, 0.015, 0.02, 0.03, 0.05, 0.1, 0.2)


class ErrorCurves:
    """Training and validation error against a setting, with the current setting marked."""

    def __init__(self, canvas: Canvas, axes: Axes, settings: Sequence[float]) -> None:
        self.settings = settings
        looks: dict[str, Any] = {
            "training": {"color": GREY, "ls": "--"},
            "validation": {"color": INK},
        }
        self.lines = [
            canvas.moving(axes.plot([], [], lw=2, label=name, **look)[0])
            for name, look in looks.items()
        ]
        self.here = canvas.moving(axes.plot([], [], "o", color=ACCENT, ms=7, clip_on=False)[0])
        axes.set_xlim(settings[0], settings[-1])
        above = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.2}
        axes.legend(ncols=2, frameon=False, borderpad=0, columnspacing=1, handlelength=1.5, **above)  # type: ignore[call-overload]

    def show(self, errors: Floats, at: int) -> None:
        """`errors` is shaped (setting, 2): training, then validation."""
        for line, curve in zip(self.lines, errors.T, strict=True):
            line.set_data(self.settings, curve)
        self.here.set_data([self.settings[at]] * 2, errors[at])


class _Family(NamedTuple):
    """One tree cut back to each setting."""

    trees: list[CART]
    errors: Floats  # (setting, 2)


class _SizeExplorer(Explorer):
    """A tree on noisy made-up moons, beside its regions and its errors."""

    def __init__(self, settings: Sequence[float], **controls: Any) -> None:
        self.families = {noise: self._family(noise) for noise in LABEL_NOISE.values()}
        self.canvas = Canvas(3, width=1060, height=370, width_ratios=[4, 5, 4])
        tree, plane, errors = self.canvas.axes
        rows = datasets.moons()
        self.regions = Regions(self.canvas, plane, rows.iloc[:, :2], rows.iloc[:, 2], size=5.5)
        self.sketch = TreeSketch(self.canvas, tree, self.regions.styles, DEPTHS[-1])
        self.curves = ErrorCurves(self.canvas, errors, settings)
        errors.set(ylim=(0, 55), ylabel="error (%)")
        self._label(errors)
        super().__init__(**controls, noise=choice("wrong labels", LABEL_NOISE, 0.2))

    def _cut(self, whole: CART) -> list[CART]:
        raise NotImplementedError

    def _label(self, errors: Axes) -> None:
        raise NotImplementedError

    def _family(self, noise: float) -> _Family:
        tables = (
            datasets.moons(label_noise=noise),
            datasets.moons(1000, label_noise=noise, seed=100),
        )
        parts = [(table.to_numpy()[:, :2].astype(float), table.iloc[:, 2]) for table in tables]
        trees = self._cut(CART().fit(*parts[0]))
        return _Family(trees, np.array([[1 - t.score(*part) for part in parts] for t in trees]))

    def _frame(self, at: int, noise: float, setting: str) -> Frame:
        family = self.families[noise]
        model, (training, held_out) = family.trees[at], family.errors[at]
        self.sketch.show(model.tree_)
        self.regions.show_points(model.training_.X, model.training_.y)
        self.regions.paint_model(model)
        self.curves.show(100 * family.errors, at)
        caption = (
            f"{setting}: **{plural(model.n_leaves_, 'leaf', 'leaves')}**. The error is "
            f"**{percent(training, 1)}** on the training rows and **{percent(held_out, 1)}** on "
            f"the validation rows (at best {percent(family.errors[:, 1].min(), 1)})."
        )
        alt = "A tree, its regions, and its training and validation errors."
        return Frame([self.canvas.picture(alt)], caption)


class DepthExplorer(_SizeExplorer):
    """Does a deeper tree do better, when some labels are wrong?"""

    def __init__(self) -> None:
        super().__init__(DEPTHS, depth=slider("greatest depth", DEPTHS[0], DEPTHS[-1], 3))

    def _cut(self, whole: CART) -> list[CART]:
        return [whole.cut_at_depth(depth) for depth in DEPTHS]

    def _label(self, errors: Axes) -> None:
        errors.set(xlabel="greatest depth", xticks=DEPTHS[::4])

    def frame(self, depth: int, noise: float) -> Frame:
        return self._frame(depth, noise, f"Depth at most {depth}")


class PruningExplorer(_SizeExplorer):
    """Which branches go first as the price of a leaf rises?"""

    def __init__(self) -> None:
        super().__init__(range(len(ALPHAS)), alpha=ladder("price of a leaf, α", ALPHAS, 0))

    def _cut(self, whole: CART) -> list[CART]:
        return [whole.cut_at_alpha(alpha) for alpha in ALPHAS]

    def _label(self, errors: Axes) -> None:
        ticks = [0, 5, 8, 11]
        errors.set_xticks(ticks, [f"{ALPHAS[at]:g}" for at in ticks])
        errors.set_xlabel("α (uneven steps)")

    def frame(self, alpha: float, noise: float) -> Frame:
        return self._frame(ALPHAS.index(alpha), noise, f"α = {alpha:g}")


class ResampleExplorer(Explorer):
    """Swap a few of 60 penguins for others. Is the tree still the same?"""

    N_ROWS = 60

    def __init__(self) -> None:
        names = ["flipper length (mm)", "bill length (mm)"]
        penguins = datasets.penguins()[[*names, "species"]].dropna()
        penguins = penguins.iloc[Stream("resample", 0).permutation(len(penguins))]
        self.everyone = CART(max_depth=0).fit(penguins[names], penguins["species"]).training_
        self.canvas = canvas = Canvas(2, width=960, height=410)
        self.before, self.after = (Plane(canvas, axes, self.everyone) for axes in canvas.axes)
        for axes, title in zip(canvas.axes, ("Before the swap", "After the swap"), strict=True):
            axes.set_title(title, pad=24, fontsize=10, fontweight="bold")
        mark: dict[str, Any] = {"ls": "", "mfc": "none", "mec": INK, "zorder": 5}
        self.gone = moving_line(canvas, canvas.axes[0], marker="x", ms=9, **mark)
        self.new = moving_line(canvas, canvas.axes[1], marker="o", ms=11, **mark)
        self.first, self.first_classes = self._fit(np.arange(self.N_ROWS), self.before)
        super().__init__(
            draw=slider("draw", 0, 20, 6), n_swapped=choice("rows swapped", [1, 3, 5, 10], 5)
        )

    def _fit(self, rows: Ints, plane: Plane) -> tuple[CART, Ints]:
        """The tree of these rows, shown on `plane`, and its class at each point of the grid."""
        model = CART(max_depth=2).fit_encoded(self.everyone.take(rows))
        plane.regions.show_points(self.everyone.X[rows], self.everyone.y[rows])
        plane.show(model.root_)
        return model, model._predict_codes(plane.regions.grid)

    def frame(self, draw: int, n_swapped: int) -> Frame:
        stream, points, n = Stream("swap", draw), self.everyone.X, n_swapped if draw else 0
        rows, gone = np.arange(self.N_ROWS), stream.permutation(self.N_ROWS)[:n]
        rows[gone] = self.N_ROWS + stream.permutation(len(points) - self.N_ROWS)[:n]
        model, classes = self._fit(rows, self.after)
        changed, regions = classes != self.first_classes, self.after.regions
        tints = [tint(style.colour, depth) for style in regions.styles for depth in (0.28, 0.6)]
        regions.wash.set_colours((2 * classes + changed).reshape(regions.shape), tints)
        self.new.set_data(*points[rows[gone]].T)
        self.gone.set_data(*points[gone].T)
        was, now = (tree.root_.branches[0][0] for tree in (self.first, model))
        caption = (
            f"Draw {draw} takes out {plural(n, 'row')} (crosses) and puts in {n} (rings). "
            f"The root tested {md(was)}, and now tests {bold(now)}. "
            f"The class has changed in **{percent(float(changed.mean()))}** of the picture, "
            "which is shaded darker."
        )
        return Frame([self.canvas.picture("The regions of two trees of depth 2.")], caption)


class RegressionTreeExplorer(Explorer):
    """What does a tree's prediction of a number look like, and how deep should it go?"""

    def __init__(self) -> None:
        cars, weight, depths = datasets.auto_mpg(), "weight (lb)", range(13)
        X_train, X_valid, y_train, y_valid = train_test_split(
            cars[[weight]], cars["mpg"], stratify=False
        )
        whole = CARTRegressor().fit(X_train, y_train)
        self.trees = [whole.cut_at_depth(depth) for depth in depths]
        parts = (X_train, y_train), (X_valid, y_valid)
        self.errors = np.array(
            [[np.mean((tree.predict(X) - y) ** 2) for X, y in parts] for tree in self.trees]
        )
        self.canvas = Canvas(2, width=960, height=350, width_ratios=[3, 2])
        plane, errors = self.canvas.axes
        plane.plot(X_train[weight], y_train, "o", color=BLUE, ms=3.5, mew=0, alpha=0.6)
        plane.set(xlabel=weight, ylabel="miles per gallon", xlim=(1500, 5250))
        self.weights = np.linspace(*plane.get_xlim(), 1500)
        self.steps = self.canvas.moving(plane.plot([], [], color=ACCENT, lw=2)[0])
        self.curves = ErrorCurves(self.canvas, errors, depths)
        errors.set(xlabel="greatest depth", ylabel="mean squared error", xticks=depths[::3])
        errors.set_ylim(0, 1.05 * self.errors.max())
        super().__init__(depth=slider("greatest depth", depths[0], depths[-1], 1))

    def frame(self, depth: int) -> Frame:
        model, (training, held_out) = self.trees[depth], self.errors[depth]
        self.steps.set_data(self.weights, model.predict(self.weights[:, None]))
        self.curves.show(self.errors, depth)
        caption = (
            f"**{plural(model.n_leaves_, 'leaf', 'leaves')}**. The mean squared error is "
            f"**{number(training, 1)}** on the training cars and **{number(held_out, 1)}** on the "
            "validation cars."
        )
        if depth == 1:
            means = (
                f"{number(leaf.prediction, 1)} mpg if {md(asked)}"
                for asked, leaf in model.root_.branches
            )
            caption += f" It predicts {', and '.join(means)}."
        alt = "Miles per gallon against weight, with the tree's steps, and its errors by depth."
        return Frame([self.canvas.picture(alt)], caption)
