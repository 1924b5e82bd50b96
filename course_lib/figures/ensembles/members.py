"""The inside of a small bagged model: its samples, its trees, and its out-of-bag votes."""

from html import escape
from xml.etree import ElementTree

import numpy as np

from course_lib.arrays import first_best
from course_lib.encoding import Table
from course_lib.ensembles.bagging import Bagging
from course_lib.ensembles.voting import each_ballot
from course_lib.errors import CourseError
from course_lib.figures import draw
from course_lib.figures.canvas import Canvas
from course_lib.figures.ensembles.votes import bare, tile
from course_lib.figures.graphs import FONT
from course_lib.figures.palette import ACCENT, GREY, class_styles, tint
from course_lib.picture import Picture

MOST_ROWS, MOST_MEMBERS = 10, 8


def draw_samples(model: Bagging) -> Picture:
    """The rows that each member drew, and those that it left out. Rows are counted from 1."""
    fills, y = _fills(model), model.training_.y
    samples = np.sort(model.estimators_samples_)
    left_out = [np.flatnonzero(times == 0) for times in model.times_drawn_]
    gap = samples.shape[1] + 1.7
    canvas, words = Canvas(width=600, height=110 + 44 * len(samples)), []
    (axes,) = canvas.axes
    for row, code in enumerate(y):
        tile(axes, row + 1, 0, str(row + 1), fills[code])
    places = np.arange(len(samples)) + 1.9
    for place, drawn, missed in zip(places, samples, left_out, strict=True):
        for start, rows in ((1, drawn), (gap, missed)):
            for at, row in enumerate(rows.tolist()):
                tile(axes, start + at, place, str(row + 1), fills[y[row]])
        words.append(f"drew {(drawn + 1).tolist()} and left out {(missed + 1).tolist()}")
    for x, heading in ((1, "drawn, with replacement"), (gap, "out of bag")):
        axes.text(x - 0.44, 1.3, heading, color=GREY)
    axes.set_yticks([0, *places], ["the table", *(f"sample {n + 1}" for n in range(len(samples)))])
    for fill, label in zip(fills, model.classes_, strict=True):
        axes.bar(1, 0, color=fill, label=str(label))
    axes.legend(loc="upper right", frameon=False, ncols=2, handlelength=1, columnspacing=0.8)
    axes.set_xticks([])
    bare(axes, max(len(y) + 4, gap + max(map(len, left_out))), places[-1] + 0.5)
    return canvas.drawing(" ".join(f"Sample {n} {said}." for n, said in enumerate(words, 1)))


def draw_out_of_bag(model: Bagging) -> Picture:
    """What each member says about the training rows that it did not draw, and their vote."""
    fills, training = _fills(model), model.training_
    n_members, n_rows = model.times_drawn_.shape
    said = first_best(np.array(list(each_ballot(model.members_, training.X))))
    voted, judged = first_best(model.oob_votes_), model.oob_votes_.sum(axis=1) > 0
    names = [str(label)[:4] for label in model.classes_]
    canvas = Canvas(width=600, height=150 + 36 * n_members)
    (axes,) = canvas.axes
    places = [*range(n_members), n_members + 0.4, n_members + 1.4]
    for (at, row), times in np.ndenumerate(model.times_drawn_):
        if times:
            tile(axes, row + 1, at, "·", "#f4f4f4")
        else:
            tile(axes, row + 1, at, names[said[at, row]], fills[said[at, row]])
    wrong = judged & (voted != training.y)
    for row, code in enumerate(training.y):
        text, fill = (names[voted[row]], fills[voted[row]]) if judged[row] else ("none", "white")
        tile(axes, row + 1, places[-2], text, fill, ACCENT if wrong[row] else "none")
        tile(axes, row + 1, places[-1], names[code], fills[code])
    axes.set_yticks(places, [*(f"tree {at + 1}" for at in range(n_members)), "vote", "actual"])
    axes.set(
        xticks=range(1, n_rows + 1),
        xlabel="training row (a dot: the tree drew it, and may not vote)",
    )
    axes.xaxis.set(ticks_position="top", label_position="top")
    bare(axes, n_rows + 0.5, places[-1] + 0.5)
    return canvas.drawing(
        f"Out-of-bag votes of {n_members} trees. {judged.sum()} of the {n_rows} rows have a vote. "
        f"It is wrong for rows {(np.flatnonzero(wrong) + 1).tolist()}."
    )


def draw_members(model: Bagging, row: Table) -> Picture:
    """The trees side by side, each with the path of `row` lit and its vote written beneath."""
    _check_small(model)
    trees = [draw(member, row) for member in model.estimators_]
    votes = [str(member.predict(row)[0]) for member in model.estimators_]
    heights = [_height(tree) for tree in trees]
    parts, left, foot, gap = [], 0.0, max(heights) + 52, 30
    for at, (tree, height, vote) in enumerate(zip(trees, heights, votes, strict=True), 1):
        middle = f'x="{left + tree.width / 2:.0f}"'
        size = f'width="{tree.width:.0f}" height="{height:.0f}"'
        parts += [
            f'<text {middle} y="20">Tree {at}</text>',
            f'<image x="{left:.0f}" y="28" {size} href="{tree.uri}"/>',
            f'<text {middle} y="{height + 52:.0f}" fill="{ACCENT}">votes {escape(vote)}</text>',
        ]
        left += tree.width + gap
    left -= gap
    shrink = min(1, 600 / left)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left * shrink:.0f}" '
        f'height="{(foot + 10) * shrink:.0f}" viewBox="0 0 {left:.0f} {foot + 10:.0f}" '
        f'font-family="{FONT}" font-size="20" font-weight="bold" text-anchor="middle">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )
    lines = (f"Tree {at} votes {vote}." for at, vote in enumerate(votes, 1))
    text = "\n\n".join(tree.text for tree in trees)
    return Picture(svg.encode(), "svg+xml", f"The trees side by side. {' '.join(lines)}", text)


def _height(drawing: Picture) -> float:
    *_, width, height = ElementTree.fromstring(drawing.data).attrib["viewBox"].split()
    return drawing.width * float(height) / float(width)


def _fills(model: Bagging) -> list[str]:
    _check_small(model)
    return [tint(style.colour, 0.4) for style in class_styles(model.classes_)]


def _check_small(model: Bagging) -> None:
    n_members, n_rows = model.times_drawn_.shape
    if n_members > MOST_MEMBERS or n_rows > MOST_ROWS:
        raise CourseError(
            f"The model has {n_members} members and {n_rows} rows; this drawing takes at most "
            f"{MOST_MEMBERS} and {MOST_ROWS}. Use model.first(3), a smaller table, or draw(model)."
        )
