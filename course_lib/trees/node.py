"""A tree as people read it: nodes, the conditions on their branches, and rules."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from course_lib.arrays import Floats, first_best
from course_lib.encoding import Schema
from course_lib.trees.tree import Split, Tree


@dataclass(frozen=True)
class Condition:
    """What a branch asks: one of `categories`, or low < number ≤ high, or a missing value."""

    attribute: str
    categories: tuple[Any, ...] | None = None  # None if numeric; () if only a missing value will do
    low: float = -math.inf
    high: float = math.inf
    missing: bool = False

    @property
    def text(self) -> str:
        """A label for the branch, such as 'Sunny', 'Hot, Mild' or '≤ 2.45 or missing'."""
        if self.categories is not None:
            text = ", ".join(map(str, self.categories))
        else:
            limits = [f"> {_short(self.low)}"] if self.low > -math.inf else []
            limits += [f"≤ {_short(self.high)}"] if self.high < math.inf else []
            text = " and ".join(limits) or "known"
        return " or ".join(filter(None, [text, "missing" if self.missing else ""]))

    def __str__(self) -> str:
        name, known = self.attribute, replace(self, missing=False).text
        if self.categories == ():
            return f"{name} is missing"
        if self.categories:
            text = f"{name} = {known}" if len(self.categories) == 1 else f"{name} in {{{known}}}"
        elif self.low > -math.inf and self.high < math.inf:
            text = f"{_short(self.low)} < {name} ≤ {_short(self.high)}"
        else:
            text = f"{name} is known" if known == "known" else f"{name} {known}"
        return f"({text} or missing)" if self.missing else text

    def __and__(self, other: "Condition") -> "Condition":
        """Two conditions on the same attribute, as one."""
        categories = other.categories if self.categories is None else self.categories
        if categories and other.categories is not None:
            allowed = set(other.categories)
            categories = tuple(category for category in categories if category in allowed)
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Condition(self.attribute, categories, low, high, self.missing and other.missing)


@dataclass(frozen=True, repr=False)
class Node:
    """A view of one node of a tree."""

    tree: Tree
    id: int = 0

    def __repr__(self) -> str:
        does = f"predicts {self.prediction!r}" if self.is_leaf else f"tests {self.attribute!r}"
        return f"<Node {self.id} {does}>"

    @property
    def is_leaf(self) -> bool:
        return bool(self.tree.is_leaf[self.id])

    @property
    def depth(self) -> int:
        return int(self.tree.depth[self.id])

    @property
    def attribute(self) -> str | None:
        """The name of the attribute that is tested here; None at a leaf."""
        attributes = self.tree.schema.attributes
        return None if self.is_leaf else attributes[self.tree.attribute[self.id]].name

    @property
    def split(self) -> Split | None:
        return self.tree.split(self.id)

    @property
    def threshold(self) -> float | None:
        """The cut, if the node splits a number in two."""
        split = self.split
        return split.cuts[0] if split and len(split.cuts) == 1 else None

    @property
    def parent(self) -> "Node | None":
        parent = int(self.tree.parent[self.id])
        return None if parent < 0 else Node(self.tree, parent)

    @property
    def children(self) -> list["Node"]:
        first = int(self.tree.first_child[self.id])
        return [Node(self.tree, first + branch) for branch in range(self.tree.n_children[self.id])]

    @property
    def branches(self) -> list[tuple[Condition, "Node"]]:
        """Each child, with the condition that leads to it."""
        split = self.split
        if split is None:
            return []
        return [
            (condition(self.tree.schema, split, branch), child)
            for branch, child in enumerate(self.children)
        ]

    @property
    def condition(self) -> Condition | None:
        """The condition on the branch that leads here; None at the root."""
        parent = self.parent
        if parent is None or (split := parent.split) is None:
            return None
        return condition(self.tree.schema, split, self.id - int(self.tree.first_child[parent.id]))

    @property
    def path(self) -> list["Node"]:
        """The nodes from the root down to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    @property
    def counts(self) -> Floats:
        """The training weight of each class; for a regression tree, of all the rows."""
        return np.array(self.tree.counts[self.id])

    @property
    def weight(self) -> float:
        """How many training rows came here, each counted by its weight."""
        return float(self.tree.weight[self.id])

    @property
    def probabilities(self) -> Floats:
        return np.array(self.tree.value[self.id])

    @property
    def impurity(self) -> float:
        return float(self.tree.impurity[self.id])

    @property
    def prediction(self) -> Any:
        """The commonest class, or a regression tree's number."""
        value = self.tree.value[self.id]
        return self.tree.classes.item(first_best(value)) if len(self.tree.classes) else value.item()

    @property
    def record(self) -> Any:
        """The working that the fit kept at this node, if anything."""
        return self.tree.records[self.id] if self.tree.records else None

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, depth first, with branches in order."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def regions(self) -> Iterator[tuple["Node", list[Condition]]]:
        """Each leaf below, with the conditions on the way to it: one for each attribute."""
        waiting: list[tuple[Node, dict[str, Condition]]] = [(self, {})]
        while waiting:
            node, asked = waiting.pop()
            if node.is_leaf:
                yield node, list(asked.values())
            for new, child in reversed(node.branches):
                name = new.attribute
                both = asked[name] & new if name in asked else new
                waiting.append((child, asked | {name: both}))


def condition(schema: Schema, split: Split, branch: int) -> Condition:
    """What one branch of a split asks."""
    attribute, missing = schema.attributes[split.attribute], split.missing == branch
    if attribute.categories is not None:
        codes = (*split.groups, ())[branch]  # missing values may have a last branch to themselves
        categories = tuple(attribute.categories[code] for code in codes)
        return Condition(attribute.name, categories, missing=missing)
    if branch > len(split.cuts):
        return Condition(attribute.name, (), missing=missing)
    low, high = (-math.inf, *split.cuts, math.inf)[branch : branch + 2]
    return Condition(attribute.name, None, low, high, missing)


class Rules(list[str]):
    """A list of rules that shows itself one to a line."""

    def __repr__(self) -> str:
        return "\n".join(self)


def rules(root: Node, target: str) -> Rules:
    """One IF ... THEN rule for each leaf."""
    found = Rules()
    for leaf, conditions in root.regions():
        outcome = leaf.prediction if len(root.tree.classes) else _short(leaf.prediction)
        opening = f"IF {' AND '.join(map(str, conditions))} THEN" if conditions else "ALWAYS"
        found.append(f"{opening} {target} = {outcome}")
    return found


def _short(number: float) -> str:
    """Six significant digits, or as many as it takes to reach the first decimal place."""
    return f"{number:z.{min(max(6, len(f'{abs(number):.0f}') + 1), 17)}g}"
