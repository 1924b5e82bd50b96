"""One stage of a growing ID3 tree, beside the map of rows that it cuts into regions."""

from itertools import product
from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from course_lib.arrays import Floats, Ints
from course_lib.encoding import Table
from course_lib.errors import CourseError
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, GREY, INK, class_styles, tint
from course_lib.picture import Picture
from course_lib.trees import ID3, Node
from course_lib.trees.predict import descend
from course_lib.worked.classes import class_order
from course_lib.worked.text import plural

MOST_VALUES = 3
MOST_ROWS = 20
CENTRED: Any = {"ha": "center", "va": "center"}


def draw_growth(model: ID3, depth: int, row: Table = None) -> Picture:
    """A small tree as far as `depth`, beside its regions. The newest cuts stand out.

    The whole tree must test three attributes. The root's runs along the top of the map, and the
    next two run down and across under each of its values. `row` is a star.
    """
    shown, stage = _map_attributes(model), model.cut_at_depth(depth)
    leaves = [node for node in stage.root_.walk() if node.is_leaf]
    letters = dict(zip((leaf.id for leaf in leaves), ascii_uppercase, strict=False))
    canvas = Canvas(2, width=1040, height=390, width_ratios=[6, 7])
    tree, space = canvas.axes
    tree.set(xlim=(-0.5, len(leaves) - 0.5), ylim=(model.depth_ + 0.35, -0.3))
    tree.set_axis_off()
    _draw_node(tree, stage, stage.root_, letters)
    _draw_regions(space, stage, shown, letters)
    wrong = stage._predict_codes(model.training_.X) != model.training_.y
    _draw_rows(space, model, shown, wrong, row)
    said = f"{plural(len(leaves), 'region')}, {plural(int(wrong.sum()), 'row')} wrong"
    canvas.figure.suptitle(f"Depth {depth}: {said}", x=0.01, ha="left", weight="bold", size=11)
    return canvas.drawing(f"A tree of depth {depth} beside its map: {said}.")


def _map_attributes(model: ID3) -> list[int]:
    tested = dict.fromkeys(str(node.attribute) for node in model.root_.walk() if not node.is_leaf)
    shown, X = [model.schema_.index(name) for name in tested], model.training_.X
    small = len(X) <= MOST_ROWS and (X[:, shown] < MOST_VALUES).all()
    if len(shown) != 3 or not small:
        raise CourseError(
            f"The map needs a tree that tests 3 attributes of up to {MOST_VALUES} values, on up "
            f"to {MOST_ROWS} complete rows. For any other tree, use ID3Explorer(model)."
        )
    return shown


def _values(model: ID3, shown: list[int]) -> list[list[str]]:
    return [list(map(str, model.schema_.attributes[j].categories or ())) for j in shown]


def _cells(model: ID3, shown: list[int], points: Floats) -> Ints:
    """The column and the line of the map in which each encoded row lies."""
    top, down, across = points[:, shown].T.astype(int)
    return np.column_stack([top * len(_values(model, shown)[2]) + across, down])


def _fill(model: ID3, leaf: Node) -> str:
    return tint(class_styles(model.classes_)[model.classes_.tolist().index(leaf.prediction)].colour)


def _draw_node(axes: Axes, stage: ID3, node: Node, letters: dict[int, str]) -> float:
    """Draw the node with all below it, and give its place across."""
    box: dict[str, Any] = {"boxstyle": "round,pad=0.3", "ec": GREY}
    if node.is_leaf:
        x = float(list(letters).index(node.id))
        counts = (f"{node.counts[c]:g} {stage.classes_[c]}" for c in class_order(stage.classes_))
        text = f"{letters[node.id]}: {node.prediction}"
        axes.text(
            x, node.depth, text, weight="bold", bbox=box | {"fc": _fill(stage, node)}, **CENTRED
        )
        under: Any = {"textcoords": "offset points", "ha": "center", "va": "top", "size": 9}
        axes.annotate("\n".join(counts), (x, node.depth), (0, -12), **under)
        return x
    places = [_draw_node(axes, stage, child, letters) for _, child in node.branches]
    x, colour = float(np.mean(places)), ACCENT if node.depth == stage.depth_ - 1 else INK
    for (asked, child), place in zip(node.branches, places, strict=True):
        axes.plot([x, place], [node.depth, child.depth], color=colour, lw=1.5)
        clear = {"fc": "white", "lw": 0, "pad": 1}
        axes.text(
            0.3 * x + 0.7 * place, node.depth + 0.6, asked.text, size=9, bbox=clear, **CENTRED
        )
    box |= {"fc": "white", "ec": colour, "lw": 2}
    axes.text(x, node.depth, f"{node.attribute}?", weight="bold", bbox=box, **CENTRED)
    return x


def _draw_regions(axes: Axes, stage: ID3, shown: list[int], letters: dict[int, str]) -> None:
    top, down, across = values = _values(stage, shown)
    cases = np.zeros((len(top) * len(down) * len(across), len(stage.schema_.names)))
    cases[:, shown] = list(product(*(range(len(own)) for own in values)))
    rows, ends, _ = descend(stage.tree_, cases)
    cells, nodes = _cells(stage, shown, cases)[rows], {n.id: n for n in stage.root_.walk()}
    for node in sorted(nodes.values(), key=lambda node: -node.depth):  # older cuts lie on top
        own = cells[np.isin(ends, [below.id for below in node.walk()])]
        (left, upper), (right, lower) = own.min(axis=0), own.max(axis=0) + 1
        newest = node.depth == stage.depth_ > 0
        look: Any = {"ec": ACCENT if newest else INK, "lw": 3, "clip_on": False}
        fill = _fill(stage, node) if node.is_leaf else "none"
        axes.fill([left, right, right, left], [upper, upper, lower, lower], fc=fill, **look)
        if node.is_leaf:
            axes.text(left + 0.07, upper + 0.05, letters[node.id], va="top", weight="bold")
    top_name, down_name, across_name = (stage.schema_.names[j] for j in shown)
    width = len(top) * len(across)
    axes.set(xlim=(0, width), ylim=(len(down), 0), xlabel=across_name, ylabel=down_name)
    axes.set_xticks(np.arange(width) + 0.5, across * len(top), size=9)
    axes.set_yticks(np.arange(len(down)) + 0.5, down, size=9, rotation=90, va="center")
    above = axes.secondary_xaxis("top")
    above.set_xticks((np.arange(len(top)) + 0.5) * len(across), top)
    above.set_xlabel(top_name)
    for side in (axes, above):
        side.tick_params(length=0, pad=5)


def _draw_rows(axes: Axes, model: ID3, shown: list[int], wrong: Any, row: Table) -> None:
    training, styles = model.training_, class_styles(model.classes_)
    names = range(1, len(wrong) + 1) if training.row_names is None else training.row_names
    marks = [(str(name), *styles[code]) for name, code in zip(names, training.y, strict=True)]
    points = training.X
    if row is not None:
        if not ((new := model.schema_.encode(row)) >= 0).all():
            raise CourseError("The map has no place for this row; give it values from the table.")
        points, marks = np.r_[points, new], [*marks, ("new", INK, "*")]
    cells = _cells(model, shown, points)
    for at, (name, colour, marker) in enumerate(marks):
        same = (cells == cells[at]).all(axis=1)
        x, y = cells[at] + (0.32, 0.1 + 0.9 * (same[:at].sum() + 0.5) / same.sum())
        axes.plot(x, y, marker, color=colour, ms=12, mec=INK, mew=0.6)
        axes.text(x + (0.18 if marker == "*" else 0.29), y, name, va="center")
        if at < len(wrong) and wrong[at]:
            axes.plot(x, y, "o", mfc="none", mec=INK, ms=20, mew=1.3)
