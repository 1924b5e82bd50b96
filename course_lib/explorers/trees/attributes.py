"""Build a tree by choosing each node's attribute."""

from math import ceil

import pandas as pd

from course_lib import datasets
from course_lib.encoding import Schema
from course_lib.errors import CourseError
from course_lib.explorers.base import Frame
from course_lib.explorers.surface import Surface, Touch, on_nodes
from course_lib.explorers.trees.building import Draft, _Building, held_out
from course_lib.figures.boxes import Boxes
from course_lib.figures.offers import MORE, draw_offers
from course_lib.trees import CART, ID3
from course_lib.trees.by_hand import Made, own_choice
from course_lib.trees.id3 import are_codes

CARDS = 4
HOW = "Press a card to ask that question. Then press a node of the tree, and choose again."


class ID3Explorer(_Building):
    """Choose each node's attribute, and see ID3 check it. Play Tennis, or your own.

    `model` is a fitted ID3 or CART, or a table with the class in its last column. A table that
    has a numeric attribute is split in two, as by CART with entropy.
    """

    shares = (27, 41, 32)

    def __init__(self, model: ID3 | CART | pd.DataFrame | None = None) -> None:
        given, validation = datasets.play_tennis() if model is None else model, None
        if isinstance(given, pd.DataFrame):
            (X, y), validation = held_out(given)
            schema = Schema.learn(X, as_categories=lambda name, distinct: are_codes(distinct))
            given = (ID3() if schema.categorical.all() else CART("entropy")).fit(X, y)
        if not isinstance(given, ID3 | CART):
            raise CourseError(
                "Give a fitted ID3 or CART, or a DataFrame with the class in its last column, "
                f"not {type(given).__name__}."
            )
        self.boxes = Boxes(given.training_)
        super().__init__(given, validation, HOW)

    def _examples(self) -> dict[str, Draft]:
        root, names = self.builder.root, self.model.schema_.names
        best, second = (own_choice((), root, j) for j in (root.ranking * 2)[:2])
        two_levels = self.builder.continued((best,), 2)
        return {
            "no question yet": Draft(),
            f"the highest gain: {names[best.attribute]} first": Draft((best,)),
            "a second level": Draft(two_levels, two_levels[-1].place),
            f"a try: {names[second.attribute]} first": Draft((second,)),
        }

    def touched(self, touch: Touch) -> Draft:
        draft: Draft = self.work.value
        name = touch.handle or ""
        if name == f"card{MORE}":
            return draft._replace(page=draft.page + 1)
        if not name.startswith("card"):
            return self._node_touched(name, touch.kind == "remove")
        site, attribute = self.builder.build(draft.plan)[draft.at].record.site, int(name[4:])
        if attribute not in site.offers:  # the card went while the touch was on its way
            return draft
        if touch.kind == "remove":
            return self._as_leaf(draft.at)
        return self._choosing(own_choice(draft.at, site, attribute))

    def frame(self, tree: Draft) -> Frame:
        nodes = self.builder.build(tree.plan)
        root, selected = nodes[()], nodes[tree.at]
        beside = self._rivals_tree(root) if tree.compared else self.boxes.picture(root, selected)
        panels = [self._cards(selected.record, tree.page), self._your_tree(nodes, tree), beside]
        return Frame(panels, self._words(nodes, tree), in_a_row=True)

    def _cards(self, made: Made, page: int) -> Surface:
        offered, names = list(made.site.offers), self.model.schema_.names
        n_pages = max(1, ceil(len(offered) / CARDS))
        shown = offered[page % n_pages * CARDS :][:CARDS]
        more = f"More attributes ({page % n_pages + 1} of {n_pages})" if n_pages > 1 else ""
        labels = {f"card{j}": f"Ask about {names[j]}" for j in shown}
        return on_nodes(draw_offers(made, shown, more), labels | {f"card{MORE}": "More attributes"})
