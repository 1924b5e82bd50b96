"""Build a tree by dragging cuts across the points."""

import numpy as np
import pandas as pd
from matplotlib.markers import CARETRIGHTBASE, CARETUPBASE
from matplotlib.transforms import Bbox

from course_lib import datasets
from course_lib.arrays import Floats
from course_lib.encoding import Schema
from course_lib.errors import CourseError, listed
from course_lib.explorers.base import Frame
from course_lib.explorers.surface import Handle, Touch, on_axes
from course_lib.explorers.trees.building import Draft, _Building, held_out, spoken
from course_lib.figures.boxes import outline
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.cuts import Plane, Sweep, cut_lines, rectangles, segment
from course_lib.figures.palette import ACCENT, INK, PINK
from course_lib.picture import Picture
from course_lib.trees import CART, Node
from course_lib.trees.by_hand import Choice, Place
from course_lib.worked.text import plural

PENGUINS = ["flipper length (mm)", "bill length (mm)", "species"]
ALONG = (0.93, 0.72, 0.14, 0.45)
"""Where a grip sits on its cut, by depth, so that a child's does not cover its parent's."""
HOW = "Drag an arrow into the picture to make a cut. Press a region to cut it next."


class ThresholdExplorer(_Building):
    """Drag each cut across the points, and see CART check it. Penguins, or your own table.

    The table has the class in its last column. `across` and `up` name two numeric attributes;
    by default they are the first two.
    """

    shares = (40, 33, 27)

    def __init__(
        self, table: pd.DataFrame | None = None, across: str | None = None, up: str | None = None
    ) -> None:
        table = datasets.penguins()[PENGUINS].dropna() if table is None else table
        (X, y), validation = held_out(_two_attributes(table, across, up))
        model = CART().fit(X, y)
        self.canvas = canvas = Canvas(width=480, height=400)
        axes = canvas.axes[0]
        self.plane = Plane(canvas, axes, model.training_)
        self.selected = moving_line(canvas, axes, color=ACCENT, lw=2, zorder=5, clip_on=False)
        self.rivals = moving_line(canvas, axes, color=PINK, lw=2.5, ls=(0, (2, 1)), zorder=4.5)
        self.note = canvas.moving(axes.text(0.99, 0.09, "", ha="right", va="bottom", size=9))
        self.note.set(transform=axes.transAxes, zorder=5, bbox={"fc": "white", "lw": 0, "pad": 1})
        grip = {"ls": "", "zorder": 6, "clip_on": False, "mew": 1.5}
        self.grips = moving_line(canvas, axes, marker="o", ms=10, mfc="white", mec=INK, **grip)
        self.arrows = [
            moving_line(canvas, axes, marker=marker, ms=19, mfc=ACCENT, mec="white", **grip)
            for marker in (CARETRIGHTBASE, CARETUPBASE)  # these keep off the ticks' labels
        ]
        limits = zip(model.schema_.names, self.plane.whole.get_points().T, strict=True)
        self.sweeps = [Sweep(name, ends, "gini", len(model.classes_)) for name, ends in limits]
        super().__init__(model, validation, HOW)
        for j, sweep in enumerate(self.sweeps):  # a first picture is too slow for a drag
            sweep.picture(self.builder.root.sweep(j), model.root_.impurity, 0)

    def _examples(self) -> dict[str, Draft]:
        builder, best = self.builder, self.builder.continued((), 1)
        examples = {"no cut yet": Draft()}
        j = best[0].attribute
        if len(thresholds := builder.root.sweep(j)[0]):
            at = int(thresholds.searchsorted(best[0].threshold or 0))
            examples["a first try"] = Draft((Choice((), j, float(thresholds[at // 2])),))
            beyond = thresholds[(at + len(thresholds)) // 2]
            examples["another try"] = Draft((Choice((), j, float(beyond)),))
        examples["the best first cut"] = Draft(best)
        both = builder.continued(best, 2)
        examples["a second cut"] = Draft(both[:2], both[:2][-1].place)
        return examples | {"compared with CART": Draft(both[:2], compared=True)}

    def touched(self, touch: Touch) -> Draft:
        draft: Draft = self.work.value
        nodes, point = self.builder.build(draft.plan), (touch.x, touch.y)
        if touch.handle is None:
            boxes = rectangles(nodes[()], self.plane.whole)
            under = (at for at, n in nodes.items() if n.is_leaf and boxes[n].contains(*point))
            return draft._replace(at=next(under, draft.at)) if touch.kind == "press" else draft
        if not touch.handle.startswith("cut"):
            return self._node_touched(touch.handle, touch.kind == "remove")
        j, *branches = map(int, touch.handle[3:])
        at = tuple(branches)
        if at not in nodes or not len(thresholds := nodes[at].record.site.sweep(j)[0]):
            return draft  # the grip went while the touch was on its way
        if touch.kind == "remove":
            return self._as_leaf(at)
        if touch.kind == "press":
            return draft._replace(at=at)
        nearest = thresholds[np.abs(thresholds - point[j]).argmin()]
        return self._choosing(Choice(at, j, float(nearest)))

    def frame(self, tree: Draft) -> Frame:
        nodes = self.builder.build(tree.plan)
        root, selected = nodes[()], nodes[tree.at]
        boxes = self.plane.show(root)
        self.selected.set_data(*outline(boxes[selected]).T)
        self.selected.set_visible(not tree.compared)
        rivals = rectangles(self._rival(root).root_, self.plane.whole) if tree.compared else {}
        self.rivals.set_data(*cut_lines(rivals))
        n_unseen = int(np.isnan(self.model.training_.X).any(axis=1).sum())
        notes = ["dashed: CART's cuts"] * tree.compared
        notes += [f"{plural(n_unseen, 'row')} counted but not drawn"] * bool(n_unseen)
        self.note.set_text("\n".join(notes))
        handles = self._grips(nodes, boxes, tree.at)
        alt = f"The training rows, cut into {plural(root.tree.n_leaves, 'rectangle')}."
        plane = on_axes(self.canvas.picture(alt), self.canvas.axes[0], handles, open=True)
        beside = self._rivals_tree(root) if tree.compared else self._sweep(selected)
        return Frame(
            [plane, self._your_tree(nodes, tree), beside], self._words(nodes, tree), in_a_row=True
        )

    def _grips(self, nodes: dict[Place, Node], boxes: dict[Node, Bbox], at: Place) -> list[Handle]:
        """A ring on each cut, and an arrow at the selected region's edge for each new cut."""
        handles = []
        rings: list[Floats] = []
        for j, name in enumerate(self.model.schema_.names):
            arrows: list[Floats] = []
            for place, node in nodes.items():
                cut = node.threshold if node.attribute == name else None
                if cut is not None or (place == at and len(node.record.site.sweep(j)[0])):
                    box = boxes[node]
                    start, end = segment(box, j, box.min[j] if cut is None else cut)
                    point = start + ALONG[node.depth % len(ALONG)] * (end - start)
                    (arrows if cut is None else rings).append(point)
                    called = f"cut{j}{''.join(map(str, place))}"
                    handles.append(Handle(called, f"{spoken(node)}: cut {name}", *point.tolist()))
            self.arrows[j].set_data(*np.reshape(arrows, (-1, 2)).T)
        self.grips.set_data(*np.reshape(rings, (-1, 2)).T)
        return handles

    def _sweep(self, node: Node) -> Picture:
        _, site, offer = node.record
        j = offer.split.attribute if offer else 0
        lowest = node.impurity - max((one.gain for one in site.offers.values()), default=0)
        at = None if node.threshold is None else (node.threshold, node.impurity - offer.gain)
        return self.sweeps[j].picture(site.sweep(j), node.impurity, lowest, at)


def _two_attributes(table: pd.DataFrame, across: str | None, up: str | None) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise CourseError(
            f"Give a DataFrame with the class in its last column, not {type(table).__name__}."
        )
    schema = Schema.learn(X := table.iloc[:, :-1])
    filled = X.notna().any().tolist()
    numeric = [j for j, column in enumerate(schema.attributes) if column.numeric and filled[j]]
    named = [None if name is None else schema.index(name) for name in (across, up)]
    others = (j for j in numeric if j not in named)
    chosen = [next(others, -1) if j is None else j for j in named]
    if len(set(chosen) & set(numeric)) < 2:
        raise CourseError(
            "Cuts need two different numeric attributes, and this table has "
            f"{listed(schema.names[j] for j in numeric) or 'none'}. Name two with across and up, "
            "or use ID3Explorer(table), which takes columns of any kind."
        )
    return table.iloc[:, [*chosen, -1]]
