"""Drawings of any fitted SVM: its boundary and margin, or else its scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from course_lib.arrays import TIE
from course_lib.encoding import Column, Table
from course_lib.errors import CourseError, check_whole
from course_lib.figures import draw
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import GREY, INK, class_styles, tint
from course_lib.figures.regions import outline, points_of
from course_lib.figures.svm.plot import MarginPlot
from course_lib.picture import Picture
from course_lib.svm import SVM
from course_lib.worked.text import number, percent


@draw.register
def draw_svm(model: SVM) -> Picture:
    """Two numeric attributes are drawn as points. Any other table is drawn by its scores."""
    training = model.training_
    summary = f"{model!r}: {len(model.support_)} of the {len(training.y)} rows are support vectors"
    if _is_plane(model):
        return _draw_plane(model, summary)
    return (
        _draw_scores(model, summary) if len(model.classes_) == 2 else _draw_counts(model, summary)
    )


def draw_machines(
    models: Mapping[str, SVM],
    columns: int = 3,
    legend: bool = True,
    validation: tuple[Table, Column] | None = None,
) -> Picture:
    """SVMs that were fitted on two numeric attributes, each under its title, in rows of panels.

    With `validation` rows, as (X, y), each title also gives the model's accuracy on them.
    """
    if not models or not all(map(_is_plane, models.values())):
        raise CourseError("Give at least one SVM, each fitted on two numeric attributes.")
    check_whole("columns", columns)
    columns = min(columns, len(models))
    rows = -(-len(models) // columns)
    canvas = Canvas(columns, min(440 * columns, 1020), 380 if rows == 1 else 300 * rows, rows)
    canvas.figure.set_layout_engine("constrained", hspace=0.07)
    facts: list[str] = []
    for axes, (title, model) in zip(canvas.axes, models.items(), strict=False):
        plot = _plot_model(canvas, axes, model, resolution=120, legend=legend)
        if model.kernel_.name != "linear":  # the curved edges would hide the boundary
            plot.edges.set_visible(False)
            plot.rings.set_visible(False)
        outline(plot)
        if len(facts) + columns < len(models):  # there is a title under this panel
            axes.set_xlabel("")
        accuracy = f"\nvalidation: {percent(model.score(*validation))}" if validation else ""
        axes.set_title(title + accuracy, size=10.5, pad=20 if legend else 6)
        facts.append(
            f"{title}: {len(model.support_)} of {len(model.training_.y)} rows are support vectors"
            + accuracy.replace("\n", "; ")
            + "."
        )
    for axes in canvas.axes[len(models) :]:
        axes.set_axis_off()
    return canvas.drawing(f"The boundaries of SVMs, side by side. {' '.join(facts)}")


def _is_plane(model: SVM) -> bool:
    training = model.training_
    plottable = training.X.shape[1] == 2 and not training.schema.categorical.any()
    whole = len(np.unique(training.y)) == len(model.classes_)
    return plottable and whole and not np.isnan(training.X).all(axis=0).any()


def _plot_model(canvas: Canvas, axes: Axes, model: SVM, **options: Any) -> MarginPlot:
    training = model.training_
    options |= {"margin": 0.25, "size": 8} if len(training.y) <= 20 else {}
    plot = MarginPlot(canvas, axes, *points_of(training), **options)
    plot.show_model(model)
    return plot


def _draw_plane(model: SVM, summary: str) -> Picture:
    canvas = Canvas(width=600, height=420)
    plot = _plot_model(canvas, canvas.axes[0], model, resolution=300)
    if 0.4 < np.ptp(plot.across) / np.ptp(plot.up) < 2.5:
        plot.axes.set_aspect("equal")  # so that the margin's width can be read off the axes
    alt = f"{summary}, drawn with rings."
    if len(model.classes_) == 2:
        alt += f" The boundary is solid, and the margin, {number(model.margin_)} wide, is dashed."
    return canvas.drawing(alt)


def _draw_scores(model: SVM, summary: str) -> Picture:
    canvas, machine = Canvas(width=600, height=360), model.machines_[0]
    axes, z, y = canvas.axes[0], machine.scores, machine.problem.y
    # Rows on the margin's edge score ±1 but for float noise, so no bar may end there.
    width = max(1, round(np.ptp(z) / 8)) / 4
    bins = (np.arange(np.floor(z.min() / width) - 1, z.max() / width + 2) + 0.37) * width
    for sign, label, style in zip(
        (-1, 1), model.classes_, class_styles(model.classes_), strict=True
    ):
        axes.hist(z[y == sign], bins.tolist(), color=style.colour, alpha=0.7, label=str(label))
    axes.axvline(0, color=INK, lw=1.8)
    for edge in (-1, 1):
        axes.axvline(edge, color=GREY, lw=1, ls="--")
    axes.set(xlabel="score z", ylabel="training rows")
    labels = map(str, model.classes_)
    axes.legend(
        axes.containers, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False
    )
    wrong = int(((z > TIE) != (y > 0)).sum())
    return canvas.drawing(f"The training rows' scores. {summary}; {wrong} on the wrong side of 0.")


def _draw_counts(model: SVM, summary: str) -> Picture:
    names, rows = list(map(str, model.classes_)), np.arange(len(model.classes_))
    canvas = Canvas(width=600, height=140 + 36 * len(names))
    axes, colours = canvas.axes[0], [style.colour for style in class_styles(model.classes_)]
    sizes = np.bincount(model.training_.y, minlength=len(names))
    whole = axes.barh(rows, sizes, color=[tint(colour) for colour in colours])
    axes.barh(rows, model.n_support_, color=colours)
    labels = [f"{count} of {size}" for count, size in zip(model.n_support_, sizes, strict=True)]
    axes.bar_label(whole, labels, padding=4)
    axes.set_yticks(rows, names)
    axes.set(xlabel="training rows (dark: support vectors)", xlim=(0, 1.25 * sizes.max()))
    axes.invert_yaxis()
    return canvas.drawing(f"{summary}.")
