"""Gradient boosting on one attribute: the model, what it still misses, and the next tree."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from course_lib.arrays import Floats
from course_lib.ensembles.gradient import Boosting, GradientBoosting
from course_lib.errors import CourseError, check_number, listed
from course_lib.figures.canvas import Canvas, broken
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK, class_styles
from course_lib.figures.regions import Regions, outline, points_of
from course_lib.picture import Picture
from course_lib.worked.text import number, plural, trimmed

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
MOST_LABELLED, LAST_LABELLED_ROUND = 8, 2


def draw_gradient_round(model: Boosting, round_number: int) -> Picture:
    """The model before a round, the tree that fits its residuals, and the model after it."""
    if len(model.training_.classes):
        raise CourseError("One round is drawn for a regressor; for classes use draw_boosted.")
    one, line, x = model.round(round_number), _line(model), model.training_.X[:, 0]
    canvas = Canvas(3, width=1020, height=350)
    before, middle, after = canvas.axes
    _plot_fit(before, model, round_number - 1)
    _plot_fit(after, model, round_number)
    after.plot(line, _predictions(model, round_number - 1, line), c=GREY, ls=":", zorder=1)

    reach = 1.25 * np.abs(model.round(1).residuals).max()
    middle.axhline(0, c=GREY, lw=0.8)
    middle.vlines(x, 0, one.residuals[0], color=ACCENT)
    middle.plot(x, one.residuals[0], "o", c=ACCENT)
    middle.plot(line, one.trees[0].predict(line[:, None]), c=GREEN, lw=2.5)
    middle.set(ylim=(-reach, reach), xticks=before.get_xticks())
    middle.set(xlim=line[[0, -1]], xlabel=before.get_xlabel(), ylabel="residual")
    values = " and ".join(_signed(leaf.value) for leaf in one.leaves())

    old, new = (str(m).translate(SUBSCRIPTS) for m in (round_number - 1, round_number))
    titles = [
        f"Model F{old} and its residuals\nMSE {number(one.loss_before, 1)}",
        f"Tree h{new} fits the residuals\nleaves {values}",
        f"F{new} = F{old} + {one.learning_rate:g} h{new}\nMSE {number(one.loss_after, 1)}",
    ]
    return _titled(canvas, titles)


def draw_boosted(model: Boosting, rounds: Sequence[int]) -> Picture:
    """A panel for the model after each number of rounds, on one or two numeric attributes."""
    regions = isinstance(model, GradientBoosting) and len(model.schema_.names) == 2
    canvas = Canvas(len(rounds), width=min(520 * len(rounds), 1020), height=400 if regions else 350)
    titles = []
    for axes, done in zip(canvas.axes, rounds, strict=True):
        check_number("rounds", done, int(regions), model.n_estimators_)
        if isinstance(model, GradientBoosting) and regions:
            rows = outline(Regions(canvas, axes, *points_of(model.training_), size=6))
            rows.shade(model.first(done)._predict_proba(rows.grid))
        else:
            _plot_fit(axes, model, done)
        loss = model.train_score_[done - 1] if done else model.round(1).loss_before
        classes = len(model.training_.classes)
        measure = f"log loss {number(loss)}" if classes else f"MSE {number(loss, 1)}"
        stage = f"After {plural(done, 'round')}" if done else "The first guess"
        titles.append(f"{stage}\ntraining {measure}")
    return _titled(canvas, titles, pad=24 if regions else 6)


def _plot_fit(axes: Axes, model: Boosting, done: int) -> None:
    """The rows, the model's prediction, and each row's residual as a red line between them."""
    training, line = model.training_, _line(model)
    x, y = training.X[:, 0], training.y.astype(float)
    predicted = _predictions(model, done, x)
    axes.plot(*broken(np.transpose([[x, y], [x, predicted]], (2, 0, 1))), c=ACCENT)
    axes.plot(line, _predictions(model, done, line), c=INK, lw=2.5)
    if len(training.classes):
        # Both classes are round, because a triangle on a line looks like an arrowhead.
        for code, style in enumerate(class_styles(training.classes)):
            axes.plot(x[y == code], y[y == code], "o", c=style.colour, ms=8)
        axes.set_yticks([0, 0.5, 1])
        axes.set_ylabel(f"p, the probability of {training.classes[1]}")
    else:
        axes.plot(x, y, "o", c=GREY)
        axes.set_ylabel(training.target)
    if len(x) <= MOST_LABELLED:
        axes.set_xticks(x)
        if done <= LAST_LABELLED_ROUND:
            _label(axes, x, y, y - predicted, digits=2 if len(training.classes) else 1)
    room = 0.33 * np.ptp(y) or 1
    axes.set(xlim=line[[0, -1]], ylim=(y.min() - room, y.max() + room))
    axes.set_xlabel(model.schema_.names[0])


def _label(axes: Axes, x: Floats, y: Floats, residuals: Floats, digits: int) -> None:
    """Neighbouring rows with the same target and residual share one label."""
    look: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "c": ACCENT, "size": 9}
    backing = {"fc": "white", "ec": "none", "pad": 0.5}  # so that no line runs through a label
    for (height, residual), rows in groupby(x.argsort(), lambda row: (y[row], residuals[row])):
        places = x[list(rows)]
        words = _signed(residual, digits) + (" each" if len(places) > 1 else "")
        away = (0, 7 if residual >= 0 else -14)
        axes.annotate(words, (places.mean(), height), away, bbox=backing, **look)


def _line(model: Boosting) -> Floats:
    schema, x = model.schema_, model.training_.X[:, 0]
    if len(schema.names) != 1 or schema.categorical.any() or len(model.initial_scores_) != 1:
        raise CourseError(
            "This drawing needs one numeric attribute and at most two classes; the model has "
            f"{listed(schema.names)}. Try draw(model)."
        )
    low, high = np.nanmin(x), np.nanmax(x)
    room = 0.12 * (high - low) or 1
    return np.linspace(low - room, high + room, 600)


def _predictions(model: Boosting, done: int, x: Floats) -> Floats:
    X = x[:, None]
    scores = model.first(done)._scores(X) if done else model._start(X)
    return np.asarray(model.loss_.predictions(scores)[0])


def _signed(value: float, digits: int = 2) -> str:
    words = trimmed(value, digits).replace("-", "−")
    return words if value < 0 or words == "0" else f"+{words}"


def _titled(canvas: Canvas, titles: Sequence[str], pad: int = 6) -> Picture:
    for axes, title in zip(canvas.axes, titles, strict=True):
        axes.set_title(title, fontsize=10, loc="left", pad=pad)
    return canvas.drawing(" ".join(title.replace("\n", ": ") + "." for title in titles))
