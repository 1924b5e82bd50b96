"""Sliders for kernels: a feature map, a sum of bumps, γ, the degree, C, and a grid search."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.patches import Polygon, Rectangle

from course_lib import datasets
from course_lib.arrays import Floats
from course_lib.errors import check_choice
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import Control, choice, ladder, slider
from course_lib.figures.canvas import Canvas, broken, moving_line
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK, PALE, class_styles, tint
from course_lib.figures.regions import Regions
from course_lib.figures.svm import MarginPlot
from course_lib.svm import SVM
from course_lib.svm.examples import arrays
from course_lib.worked.text import number, percent, plural, trimmed

GAMMAS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
NOISE = {"moons": 0.3, "rings": 0.15, "xor": 0.1}
PRICES = [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000]

TICKS = (0, 0.5, 1, 1.5)
AXIS_LABELS = {
    "x₁": (0.2, -1.3, -0.15),
    "x₂": (-1.4, 0, -0.15),
    "x₃": (-1.38, 1.33, 1.68),
    **{f"{tick:.1f}": (-1.65, 1.43, tick) for tick in TICKS},
}
"""Where each label of the feature space starts, as (x₁, x₂, x₃)."""


class LiftExplorer(Explorer):
    """A feature map raises each row to the height x₁² + x₂². Can a plane part the rings?"""

    def __init__(self) -> None:
        self.X, y = arrays(datasets.rings(120, noise=0.07))
        self.squares = (self.X**2).sum(axis=1)
        self.canvas = canvas = Canvas(2, height=390, width_ratios=[3, 2])
        space, flat = canvas.axes
        self.floor = Regions(canvas, flat, self.X, y)
        flat.set_aspect("equal")
        self.circle = moving_line(canvas, flat, color=GREEN, lw=2)

        space.set(xlim=(-2.15, 1.75), ylim=(-0.8, 2))
        space.set_axis_off()
        self.ground = canvas.moving(Polygon([(0, 0)], fc=tint(PALE), ec=GREY))
        look: dict[str, Any] = {"fc": (GREEN, 0.25), "ec": GREEN, "zorder": 3}
        self.plane = canvas.moving(Polygon([(0, 0)], **look))
        space.add_patch(self.ground)
        space.add_patch(self.plane)
        self.stalks = moving_line(canvas, space, color=PALE, lw=0.5, zorder=1.5)
        # Seen from above, the plane covers the rows under it and not those over it.
        self.rows = {
            (code, over): moving_line(
                canvas,
                space,
                ls="",
                marker=marker,
                c=colour,
                ms=5,
                mec="w",
                mew=0.4,
                zorder=2 + 2 * over,
            )
            for code, (colour, marker) in enumerate(self.floor.styles)
            for over in (False, True)
        }
        self.upright = moving_line(canvas, space, color=INK, lw=1, marker="_")
        self.labels = [canvas.moving(space.text(0, 0, name, va="center")) for name in AXIS_LABELS]
        space.set_title("Feature space: a plane", size=11, pad=20)
        flat.set_title("Input space: a circle", size=11, pad=20)
        super().__init__(
            lift=slider("Scale of x₃", 0.0, 1.0, 1.0, 0.05),
            height=slider("Plane", 0.1, 1.4, 0.6, 0.05),
            tilt=slider("Tilt", 0, 24, 6, 2),
        )

    def frame(self, lift: float, height: float, tilt: int) -> Frame:
        x3 = lift * self.squares
        over, outer = x3 > height, self.floor.codes == 0
        square = 1.3 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        self.ground.set_xy(_seen(square, 0, tilt))
        self.plane.set_xy(_seen(square, height, tilt))
        self.upright.set_data(*_seen(square[[3] * len(TICKS)], np.array(TICKS), tilt).T)
        places = np.array([*AXIS_LABELS.values()])
        for label, place in zip(self.labels, _seen(places[:, :2], places[:, 2], tilt), strict=True):
            label.set_position(place)
        tops = _seen(self.X, x3, tilt)
        self.stalks.set_data(*broken(np.stack([_seen(self.X, 0, tilt), tops], axis=1)))
        for (code, side), markers in self.rows.items():
            markers.set_data(*tops[(self.floor.codes == code) & (over == side)].T)

        self.floor.paint((lift * (self.floor.grid**2).sum(axis=1) <= height).astype(np.intp))
        radius, turn = (height / max(lift, 1e-3)) ** 0.5, np.linspace(0, 2 * np.pi, 90)
        self.circle.set_data(radius * np.cos(turn), radius * np.sin(turn))
        words = (
            f"Each row's height is {trimmed(lift)} × (x₁² + x₂²). Calling a row A if it is over "
            f"the plane gets **{(over == outer).sum()} of {len(over)}** right."
        )
        if lift:
            words += f" On the floor, that rule is a circle of radius {number(radius, 2)}."
        return Frame(
            [self.canvas.picture("Two rings after the feature map, a plane, and the floor.")], words
        )


def _seen(floor: Floats, x3: Floats | float, tilt: float) -> Floats:
    """Where points in space fall on the screen, seen from `tilt` degrees above the floor."""
    turn, up = np.radians(20), np.radians(tilt)
    across, depth = floor @ [np.cos(turn), -np.sin(turn)], floor @ [np.sin(turn), np.cos(turn)]
    return np.column_stack([across, x3 * np.cos(up) + depth * np.sin(up)])


class BumpExplorer(Explorer):
    """With one attribute, the RBF score is a sum of bumps. How wide is each?"""

    def __init__(self) -> None:
        self.x, self.y = np.array([-4, -3.2, -2, -0.6, 0.2, 1, 2.4, 3.7]), np.array([*"AAABBBAA"])
        self.line = np.linspace(-6, 6, 481)[:, None]
        self.canvas = canvas = Canvas(2, width_ratios=[2, 3])
        left, right = canvas.axes
        left.set(xlim=(0, 4), ylim=(-0.02, 1.05), xlabel="distance", ylabel="K")
        right.set(xlim=(-6, 6), ylim=(-3, 3), xlabel="x", ylabel="score z")
        right.axhline(0, color=GREY, lw=0.8)
        self.likeness = moving_line(canvas, left, color=INK, lw=2)
        self.bumps = []
        for label, (colour, marker) in zip("AB", class_styles("AB"), strict=True):
            own = self.x[self.y == label]
            look = {"marker": marker, "c": colour, "ms": 8, "mec": "w", "zorder": 4, "label": label}
            canvas.moving(right.plot(own, 0 * own, ls="", **look)[0])  # type: ignore[arg-type]
            self.bumps.append(moving_line(canvas, right, color=colour, lw=1))
        self.total = moving_line(canvas, right, color=INK, lw=2.2, label="bumps + b")
        right.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False, borderpad=0)
        super().__init__(gamma=ladder("γ", [0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 20, 50], 0.5))

    def frame(self, gamma: float) -> Frame:
        model = SVM(gamma=gamma, C=10).fit(self.x, self.y)
        distances, x = np.linspace(0, 4, 161), self.line[:, 0]
        self.likeness.set_data(distances, model.kernel_(distances[:, None], [0])[:, 0])
        betas = model.dual_coef_[0]
        bumps = betas[:, None] * model.kernel_(model.support_vectors_, self.line)
        for sign, line in zip((-1, 1), self.bumps, strict=True):
            line.set_data(*broken(np.column_stack([x, bump]) for bump in bumps[sign * betas > 0]))
        self.total.set_data(x, model.decision_function(self.line))
        words = (
            f"At distance 1, K = **{number(model.kernel_([0], [1]).item())}**. The score adds "
            f"{plural(len(betas), 'bump')}, one for each support vector, to "
            f"b = {number(model.intercept_[0], 2)}."
        )
        return Frame([self.canvas.picture("The RBF kernel, and a score made of bumps.")], words)


class _KernelExplorer(Explorer):
    """An SVM on 100 made-up rows, judged on 300 more that it did not train on."""

    def __init__(self, canvas: Canvas, **controls: Control) -> None:
        self.canvas = canvas
        corners = [(-2.05, -1.35), (2.05, 1.35)]  # room for every shape
        options = {"resolution": 72, "margin": 0.03, "size": 5.5}
        self.plot = MarginPlot(canvas, canvas.axes[0], corners, ["A", "B"], **options)
        self.plot.edges.set_visible(False)
        self.plot.rings.set_markeredgewidth(0.5)
        super().__init__(**controls)

    def fitted_frame(self, model: SVM, shape: str) -> Frame:
        X, y, *validation = _shape(shape)
        self.plot.show_points(X, model.fit(X, y).training_.y)
        self.plot.show_model(model)
        words = (
            f"Accuracy **{percent(model.score(X, y))}** on the 100 training rows and "
            f"**{percent(model.score(*validation))}** on 300 validation rows · "
            f"{plural(len(model.support_), 'support vector')}"
            f"{' (ringed)' if self.plot.rings.get_visible() else ''}"
        )
        return Frame([self.canvas.picture(f"The boundary of {model!r} on the {shape}.")], words)


@cache
def _shape(name: str) -> tuple[Any, ...]:
    X, y = arrays(getattr(datasets, name)(400, NOISE[name]))
    return X[:100], y[:100], X[100:], y[100:]


def _shapes(first: str) -> Control:
    check_choice("shape", first, tuple(NOISE))
    return choice("Data", list(NOISE), first)


class RbfExplorer(_KernelExplorer):
    """How do γ and C bend the boundary of the RBF kernel?"""

    def __init__(self, shape: str = "moons") -> None:
        controls = {"gamma": ladder("γ", GAMMAS, 1), "C": ladder("C", PRICES, 1)}
        super().__init__(Canvas(width=560, height=380), **controls, shape=_shapes(shape))

    def frame(self, gamma: float, C: float, shape: str) -> Frame:
        return self.fitted_frame(SVM(gamma=gamma, C=C), shape)


class PolynomialExplorer(_KernelExplorer):
    """Which degree does each shape need?"""

    def __init__(self, shape: str = "moons") -> None:
        controls = {"degree": slider("Degree", 1, 8, 2), "C": ladder("C", PRICES[:7], 1)}
        super().__init__(Canvas(width=560, height=380), **controls, shape=_shapes(shape))

    def frame(self, degree: int, C: float, shape: str) -> Frame:
        return self.fitted_frame(SVM(kernel="poly", degree=degree, C=C, gamma=1, coef0=1), shape)


class TuningExplorer(_KernelExplorer):
    """Walk over a grid of γ and C. Which cell would each kind of row choose?"""

    def __init__(self) -> None:
        self.gammas, self.prices = GAMMAS[::2], PRICES[::2]
        X, y, *validation = _shape("moons")
        models = [SVM(gamma=gamma, C=C).fit(X, y) for C in self.prices for gamma in self.gammas]
        canvas = Canvas(3, width=1080, width_ratios=[1.45, 1, 1])
        self.boxes = []
        parts = {"training accuracy (%)": (X, y), "validation accuracy (%)": validation}
        for axes, (title, rows) in zip(canvas.axes[1:], parts.items(), strict=True):
            scores = np.reshape([model.score(*rows) for model in models], (len(self.prices), -1))
            axes.imshow(scores, cmap="Greens", vmin=0.7, vmax=1.15, aspect="auto")
            for (down, across), score in np.ndenumerate(scores):
                axes.text(across, down, number(100 * score, 0), ha="center", va="center")
            axes.set_xticks(range(len(self.gammas)), map(str, self.gammas), size=9)
            axes.set_yticks(range(len(self.prices)), map(str, self.prices), size=9)
            axes.set(xlabel="γ", ylabel="C")
            axes.set_title(title, size=10)
            box = Rectangle((0, 0), 1, 1, fill=False, ec=ACCENT, lw=3, clip_on=False)
            axes.add_patch(box)
            self.boxes.append(canvas.moving(box))
        super().__init__(
            canvas, gamma=ladder("γ", self.gammas, 100), C=ladder("C", self.prices, 1000)
        )

    def frame(self, gamma: float, C: float) -> Frame:
        self.plot.rings.set_visible(False)  # at a large γ, nearly every row would have one
        for box in self.boxes:
            box.set_xy((self.gammas.index(gamma) - 0.5, self.prices.index(C) - 0.5))
        return self.fitted_frame(SVM(gamma=gamma, C=C), "moons")
