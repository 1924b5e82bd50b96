"""The reader paints a table of two attributes, and several classifiers compete on it."""

from collections.abc import Mapping, Sequence
from math import ceil, dist

import numpy as np
from matplotlib.axes import Axes

from course_lib.arrays import TIE, Floats, Ints
from course_lib.bayes import NaiveBayes
from course_lib.errors import CourseError, unknown_name
from course_lib.explorers.base import Frame
from course_lib.explorers.choosing.drawings import DRAWINGS, EDGE, Dab, Drawing, sprayed
from course_lib.explorers.controls import choice
from course_lib.explorers.hands_on import HandsOn, Work
from course_lib.explorers.strip import Strip
from course_lib.explorers.surface import Surface, Touch, on_axes
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.regions import Regions
from course_lib.linear import LogisticRegression
from course_lib.models import Classifier
from course_lib.picture import Picture
from course_lib.svm import SVM
from course_lib.trees import CART
from course_lib.worked.text import md

LEAD = 0.1
"""A challenge is won by this much validation accuracy, on at least `FEWEST_POINTS` points."""
FEWEST_POINTS = 30
MOST_DABS, MOST_MODELS = 80, 6
SPACING = 0.5
"""Between the dabs of a drag. It is also the reach of the rubber."""

CLASSES = ["blue", "orange"]
RUBBER = "rub out"
EACH_BEATS_THE_NEXT = [
    ("logistic regression", "a stump"),
    ("a stump", "naive Bayes"),
    ("naive Bayes", "logistic regression"),
]


class DrawDataExplorer(HandsOn):
    """Can you paint data on which one classifier beats another?

    models: up to six of the course's classifiers, by name. Each is fitted afresh for each frame.
    challenges: pairs of names, (winner, loser). For your own models, the last must beat each other
        one unless you say otherwise.
    examples: names from `DRAWINGS`. The reader starts from the first, and the last is stored.
    """

    def __init__(
        self,
        models: Mapping[str, Classifier] | None = None,
        challenges: Sequence[tuple[str, str]] | None = None,
        examples: Sequence[str] = tuple(DRAWINGS),
    ) -> None:
        self.models = _four_models() if models is None else dict(models)
        _check_models(self.models)
        if challenges is None:
            *others, last = self.models
            challenges = [(last, other) for other in others] if models else EACH_BEATS_THE_NEXT
        self.challenges = list(challenges)
        _check_names(self.models, self.challenges, examples)

        rows = 1 if len(self.models) <= 3 else 2
        self._board, self._results = _Board(), _Results(list(self.models), rows)
        self.shares = [self._board.WIDTH, self._results.width]
        self.brush = choice("paint", [*CLASSES, RUBBER])
        self.extras = [
            self.brush,
            self.action("Clear", tuple),
            self.action("Next example", self._next_example),
        ]
        how = "Choose a colour, then press or drag in the first picture."
        super().__init__(drawing=Work("Drawing", how, {name: DRAWINGS[name] for name in examples}))

    def touched(self, touch: Touch) -> Drawing:
        drawing: Drawing = self.work.value
        near = [dab for dab in drawing if dist(dab[:2], (touch.x, touch.y)) < SPACING]
        if self.brush.value == RUBBER:
            return tuple(dab for dab in drawing if dab not in near)
        new = Dab(touch.x, touch.y, CLASSES.index(self.brush.value))
        if new in near or (touch.kind == "drag" and any(dab.code == new.code for dab in near)):
            return drawing
        if len(drawing) >= MOST_DABS:
            raise CourseError(f"The picture is full; choose {RUBBER!r}, or press Clear.")
        return (*drawing, new)

    def frame(self, drawing: Drawing) -> Frame:
        training, validation, codes = sprayed(drawing)
        board = self._board.picture(training, validation, codes)
        if len(set(codes)) < 2:
            waiting = self._results.picture(training, codes, {}, {})
            return Frame([board, waiting], "A classifier needs two classes: paint in both colours.")
        fitted, accuracies = self._contest(training, validation, codes)
        results = self._results.picture(training, codes, fitted, accuracies)
        return Frame([board, results], self._verdicts(accuracies, len(codes)))

    def side_by_side(self, names: Sequence[str]) -> Strip:
        """A row of the models' regions for each example, for a page that has no kernel."""
        frames, row = [], _Results(list(self.models), rows=1)
        for name in names:
            if name not in self.work.stages:
                raise unknown_name("example", name, self.work.stages)
            training, validation, codes = sprayed(self.work.stages[name])
            picture = row.picture(training, codes, *self._contest(training, validation, codes))
            frames.append((f"Drawing: {name}", Frame([picture])))
        return Strip(frames)

    def _contest(
        self, training: Floats, validation: Floats, codes: Ints
    ) -> tuple[dict[str, Classifier], dict[str, float]]:
        """Each model fitted afresh, and its validation accuracy."""
        fitted = {name: m.unfitted_copy().fit(training, codes) for name, m in self.models.items()}
        return fitted, {name: model.score(validation, codes) for name, model in fitted.items()}

    def _verdicts(self, accuracies: Mapping[str, float], n_points: int) -> str:
        lines = [f"Accuracy is on {n_points} validation points."]
        if self.challenges:
            short = f" Paint at least {FEWEST_POINTS}." if n_points < FEWEST_POINTS else ""
            lines[0] += f"{short} A win needs a lead of {100 * LEAD:.0f} percentage points."
        for winner, loser in self.challenges:
            lead = accuracies[winner] - accuracies[loser]
            won = lead > LEAD - TIE and n_points >= FEWEST_POINTS
            verdict = "**✓ Won.**" if won else "Not yet."
            lines.append(f"Make {md(loser)} lose to {md(winner)}: {verdict}")
        return "  \n".join(lines)

    def _next_example(self) -> Drawing:
        examples: list[Drawing] = list(self.work.stages.values())
        at = examples.index(self.work.value) if self.work.value in examples else 0
        return examples[(at + 1) % len(examples)]


class _Board:
    """The picture that the reader paints on."""

    WIDTH = 380

    def __init__(self) -> None:
        self.canvas = Canvas(width=self.WIDTH, height=380)
        self.axes = self.canvas.axes[0]
        self.points = _square(self.canvas, self.axes, size=5.5)
        self.axes.set(xlabel="x₁", ylabel="x₂")
        self.axes.set_title("filled: training; hollow: validation", size=9.5)
        self.hollow = [
            moving_line(self.canvas, self.axes, ls="", marker=marker, ms=5, mec=colour, mfc="none")
            for colour, marker in self.points.styles
        ]

    def picture(self, training: Floats, validation: Floats, codes: Ints) -> Surface:
        self.points.show_points(training, codes)
        for code, markers in enumerate(self.hollow):
            markers.set_data(*validation[codes == code].T)
        blue, orange = np.bincount(codes, minlength=2)
        alt = f"{blue} blue and {orange} orange training points, and as many for validation."
        return on_axes(self.canvas.picture(alt), self.axes, open=True)


class _Results:
    """A small panel for each model: its regions, under its name and its accuracy."""

    def __init__(self, names: list[str], rows: int) -> None:
        columns = ceil(len(names) / rows)
        self.width = (200 if rows == 2 else 240) * columns
        self.canvas = Canvas(columns, self.width, 380 if rows == 2 else 270, rows)
        for spare in self.canvas.axes[len(names) :]:
            spare.set_visible(False)
        self.panels = {}
        for name, axes in zip(names, self.canvas.axes, strict=False):
            axes.set_title(name, size=10)
            box = {"fc": "white", "ec": "none", "pad": 1.5}
            score = axes.text(0.97, 0.04, "", transform=axes.transAxes, ha="right", bbox=box)
            score.set(weight="bold", zorder=5, in_layout=False)
            self.panels[name] = _square(self.canvas, axes, size=5.2), self.canvas.moving(score)

    def picture(
        self,
        points: Floats,
        codes: Ints,
        fitted: Mapping[str, Classifier],
        accuracies: Mapping[str, float],
    ) -> Picture:
        for name, (regions, score) in self.panels.items():
            regions.show_points(points, codes)
            regions.wash.set_visible(name in fitted)
            score.set_visible(name in fitted)
            if name in fitted:
                regions.paint_model(fitted[name])
                score.set_text(f"{accuracies[name]:.0%}")
        scores = "; ".join(f"{name} {accuracy:.0%}" for name, accuracy in accuracies.items())
        alt = f"Each model's regions. Validation accuracy: {scores}." if fitted else "No regions."
        return self.canvas.picture(alt)


def _square(canvas: Canvas, axes: Axes, size: float) -> Regions:
    corners = np.array([[-EDGE, -EDGE], [EDGE, EDGE]])
    regions = Regions(
        canvas, axes, corners, CLASSES, resolution=64, margin=0, legend=False, size=size
    )
    axes.set(xticks=[], yticks=[], xlabel="", ylabel="")
    axes.spines[:].set_visible(True)
    return regions


def _four_models() -> dict[str, Classifier]:
    return {
        "logistic regression": LogisticRegression(),
        "a stump": CART(max_depth=1),
        "naive Bayes": NaiveBayes(),
        "an RBF SVM": SVM(),
    }


def _check_models(models: Mapping[str, Classifier]) -> None:
    if not 1 <= len(models) <= MOST_MODELS:
        raise CourseError(f"There are {len(models)} models; give from 1 to {MOST_MODELS}.")
    for name, model in models.items():
        if not isinstance(model, Classifier):
            raise CourseError(
                f"{name!r} is a {type(model).__name__}; give one of the course's classifiers, "
                "such as SVM()."
            )


def _check_names(
    models: Mapping[str, Classifier], challenges: Sequence[tuple[str, str]], examples: Sequence[str]
) -> None:
    for challenge in challenges:
        if isinstance(challenge, str) or len(challenge) != 2 or challenge[0] == challenge[1]:
            raise CourseError(
                f"A challenge is {challenge!r}; give the names of two models, (winner, loser)."
            )
        for name in challenge:
            if name not in models:
                raise unknown_name("model", name, models)
    if isinstance(examples, str) or len(set(examples)) < 2:
        raise CourseError(f"examples is {examples!r}; give a list of two or more drawings' names.")
    for name in examples:
        if name not in DRAWINGS:
            raise unknown_name("drawing", name, DRAWINGS)
