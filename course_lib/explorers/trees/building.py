"""What the two ways of building a tree by hand share: the table, the verdict and the comparison."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from course_lib.errors import CourseError
from course_lib.evaluation import train_test_split
from course_lib.explorers.base import Frame
from course_lib.explorers.hands_on import HandsOn, Work
from course_lib.explorers.surface import Surface, on_nodes
from course_lib.figures.trees import MEASURES, MOST_PATH_LEVELS, draw_tree
from course_lib.picture import Picture
from course_lib.trees import CART, ID3, Node
from course_lib.trees.by_hand import Builder, Choice, Place, Plan, choosing, own_choice, without
from course_lib.trees.impurity import average_information
from course_lib.trees.node import condition
from course_lib.worked import Solution
from course_lib.worked.text import bold, md, number, percent, plural, trimmed
from course_lib.worked.trees.pieces import asked, majority, mix, place

LIMITS = {"rows": 20_000, "attributes": 200, "classes": 50}
LEAST_TO_HOLD_OUT = 40
MOST_TERMS = 4
LEGIBLE = 0.75
"""The share of a drawing's own size at which its smallest text is 12 pixels high."""

Rows = tuple[Any, Any]
"""X and y."""


class Draft(NamedTuple):
    """The reader's tree, and what they are looking at."""

    plan: Plan = ()
    at: Place = ()
    compared: bool = False
    page: int = 0  # of the attributes on offer


class _Drafts(Work):
    def take(self, value: Draft, gesture: str | None = None) -> None:
        """Only a change of the tree is a step to undo."""
        if value.plan == self.value.plan:
            self.value = value
        else:
            super().take(value, gesture)


def held_out(table: pd.DataFrame) -> tuple[Rows, Rows | None]:
    """Training rows and, unless the table is small, a quarter as validation rows."""
    if table.shape[1] < 2:
        raise CourseError("The table needs at least one attribute, and then the class.")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    _check_size(*X.shape, y.nunique())
    if len(table) < LEAST_TO_HOLD_OUT:
        return (X, y), None
    X_train, X_valid, y_train, y_valid = train_test_split(X, y)
    return (X_train, y_train), (X_valid, y_valid)


def _check_size(*sizes: int) -> None:
    for (things, most), size in zip(LIMITS.items(), sizes, strict=True):
        if size > most:
            raise CourseError(
                f"The table has {size:,} {things}, and a tree can be built by hand on up to "
                f"{most:,}; keep fewer {things}, with the class in the last column."
            )


class _Building(HandsOn):
    """A subclass gives the panels, the examples, and what a touch on its own picture does."""

    def __init__(self, model: ID3 | CART, validation: Rows | None, how: str) -> None:
        training = model.training_
        _check_size(*training.X.shape, len(training.classes))
        if training.weights is not None:
            raise CourseError("This tree has row weights; fit it again without sample_weight.")
        self.model, self.validation, self.builder = model, validation, Builder(model)
        self.name, self.measure = type(model).__name__, self.builder.measure
        if not self.builder.root.offers:
            raise CourseError("No attribute can divide these rows; give a column that varies.")
        self.extras = [
            self.action(f"Let {self.name} choose", self._algorithms_step),
            self.action("Make a leaf", lambda: self._as_leaf(self.work.value.at)),
            self.action("Compare", self._comparing),
        ]
        super().__init__(tree=_Drafts("Your tree", how, self._examples()))

    def _examples(self) -> Mapping[str, Draft]:
        raise NotImplementedError

    @property
    def yours(self) -> Any:
        """The reader's tree as a fitted model, with `predict`, `score` and `rules`."""
        return self.builder.as_model(self.work.value.plan)

    def _choosing(self, choice: Choice) -> Draft:
        if len(choice.place) >= MOST_PATH_LEVELS:
            raise CourseError(f"A drawing holds {MOST_PATH_LEVELS} levels; split a higher node.")
        draft = self.work.value
        return Draft(choosing(draft.plan, choice), choice.place, page=draft.page)

    def _algorithms_step(self) -> Draft:
        """At the selected node; or, if that is settled, at the first leaf that can be split."""
        draft = self.work.value
        nodes = self.builder.build(draft.plan)
        for node in (nodes[draft.at], *(node for node in nodes[()].walk() if node.is_leaf)):
            at, site, offer = node.record
            if site.offers and not (offer and site.is_best(offer)):
                return self._choosing(own_choice(at, site, site.ranking[0]))._replace(page=0)
        return self._comparing()._replace(compared=True)

    def _as_leaf(self, at: Place) -> Draft:
        return Draft(without(self.work.value.plan, at), at)

    def _comparing(self) -> Draft:
        draft: Draft = self.work.value
        return draft._replace(compared=not draft.compared)

    def _node_touched(self, name: str, remove: bool) -> Draft:
        """A node of the drawing is called by its id."""
        draft: Draft = self.work.value
        places = {str(node.id): at for at, node in self.builder.build(draft.plan).items()}
        if name not in places:  # it went while the touch was on its way
            return draft
        return self._as_leaf(places[name]) if remove else draft._replace(at=places[name], page=0)

    def _your_tree(self, nodes: dict[Place, Node], draft: Draft) -> Surface:
        title = "Your tree" if draft.compared else ""
        path = nodes[draft.at].path
        drawing = draw_tree(nodes[()], path=path, measure=self.measure, title=title)
        return on_nodes(drawing, {str(node.id): spoken(node) for node in nodes.values()})

    def _rival(self, root: Node) -> Any:
        """The algorithm's tree, no deeper than the reader's."""
        return self.model.cut_at_depth(max(1, len(root.tree.levels) - 1))

    def _rivals_name(self, rival: Any) -> str:
        whole = rival.depth_ == self.model.depth_
        return f"{self.name}'s tree" + ("" if whole else f", to depth {rival.depth_}")

    def _rivals_tree(self, root: Node) -> Picture:
        rival = self._rival(root)
        return draw_tree(rival.root_, measure=self.measure, title=self._rivals_name(rival))

    def _show(self, frame: Frame) -> None:
        """The algorithm's tree keeps a legible size: the others give way, or it goes below them."""
        super()._show(frame)
        rival, layout = frame.panels[-1], self._panels[-1].layout
        with layout.hold_sync():
            if self.work.value.compared and isinstance(rival, Picture):
                layout.min_width = layout.max_width = f"min({LEGIBLE * rival.width:.0f}px, 100%)"
                layout.max_height = "none"
            else:
                layout.min_width = layout.max_width = layout.max_height = None

    def _words(self, nodes: dict[Place, Node], draft: Draft) -> str:
        return self._scores(draft, nodes[()]) if draft.compared else self._verdict(nodes[draft.at])

    def _verdict(self, node: Node) -> str:
        """The sum at one node, and how it stands beside the algorithm's choice."""
        _, site, offer = node.record
        measure, formula = MEASURES[self.measure]
        held = mix(node.counts, node.tree.classes, MOST_TERMS)
        held = f"{trimmed(node.weight)} rows {held}" if held.startswith("of") else held
        opening = f"**{place(node)}:** {held}, so the {measure} is {number(node.impurity)}."
        if offer is None:
            why = "Split it, or leave it" if site.offers else "Nothing is left to split: it stays"
            return f"{opening} {why} as a leaf that says {majority(node)}."
        terms = [
            f"{trimmed(child.weight)}/{trimmed(node.weight)} × {number(child.impurity)}"
            for child in node.children[:MOST_TERMS]
        ] + ["…"] * (len(node.children) > MOST_TERMS)
        left = number(float(average_information(offer.counts, formula)))
        worked = f"Your split leaves {' + '.join(terms)} = **{left}**"
        worked += f", a gain of **{number(offer.gain)}**."
        if site.is_best(offer):
            return f"{opening} {worked} **No split gains more.**"
        best = site.offers[site.ranking[0]]
        first = asked(condition(node.tree.schema, best.split, 0))
        test = bold(first.attribute) if best.split.attribute != offer.split.attribute else ""
        better = f"asks about {test}" if test else f"cuts {md(first.attribute)} elsewhere"
        return f"{opening} {worked} {self.name} {better}, and gains {number(best.gain)}."

    def _scores(self, draft: Draft, root: Node) -> str:
        rival, training = self._rival(root), self.model.training_
        models = {"Your tree": self.builder.as_model(draft.plan), self._rivals_name(rival): rival}
        models |= {self._rivals_name(self.model): self.model}
        header = ["Tree", "Leaves", f"Accuracy on {plural(len(training.y), 'training row')}"]
        if self.validation:
            header.append(f"On {plural(len(self.validation[1]), 'validation row')}")
        lines = []
        for name, model in models.items():
            scores = [(model._predict_codes(training.X) == training.y).mean()]
            scores += [model.score(*self.validation)] if self.validation else []
            lines.append([name, model.n_leaves_, *map(percent, scores)])
        return Solution().table(header, lines).to_markdown()


def spoken(node: Node) -> str:
    """A node's name for a screen reader."""
    return ", ".join(str(asked(n.condition)) for n in node.path if n.condition) or "The root"
