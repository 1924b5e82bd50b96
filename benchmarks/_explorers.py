"""Every explorer, and the moves that take it to values it has not shown yet."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.choosing import OwnTableExplorer
from course_lib.explorers.controls import positions, slider
from course_lib.explorers.hands_on import HandsOn, Work
from course_lib.explorers.surface import Surface, Touch

APART = OwnTableExplorer
"""It has no slider, and each choice cross-validates five models, so it gets a table of its own."""


class Move(NamedTuple):
    control: str
    value: Any
    place: int  # among the control's positions
    fraction: float  # of the control's range


class Bare(Explorer):
    """A slider that only writes its value: the least that a trip to the kernel can cost."""

    def __init__(self) -> None:
        super().__init__(value=slider("value", 0, 20, 0))

    def frame(self, value: int) -> Frame:
        return Frame([], str(value))


class Stroke(NamedTuple):
    """A press, and perhaps a drag from there. Places are shares of the surface."""

    surface: int  # among the frame's surfaces
    start: tuple[float, float]
    end: tuple[float, float] | None


def new_strokes(explorer: HandsOn, most: int) -> Iterator[Stroke]:
    """Seeded strokes, each made on the explorer here, and each changing what it shows."""
    random, made = np.random.default_rng(0), 0
    for _ in range(20 * most):
        surfaces = [panel for panel in explorer.current.panels if isinstance(panel, Surface)]
        at = int(random.integers(len(surfaces)))
        surface = surfaces[at]
        low, high = np.reshape(surface.area, (2, 2))
        start, end = map(tuple, (low + (high - low) * random.uniform(0.1, 0.9, (2, 2))).tolist())
        name, moves = None, True
        if surface.handles:
            handle = surface.handles[random.integers(len(surface.handles))]
            name, start, moves = handle.name, (handle.x, handle.y), handle.moves
        elif not surface.open:
            continue
        begun = before = explorer.work.value
        to_data = surface.to_shares.inverted().transform
        explorer.touch(Touch("press", name, *to_data(start).tolist()))
        if moves:
            before = explorer.work.value
            explorer.touch(Touch("drag", name, *to_data(end).tolist()))
        if explorer.work.value == before or explorer.error:
            explorer.work.take(begun)
            continue
        yield Stroke(at, start, end if moves else None)
        if (made := made + 1) == most:
            return


def name_of(kind: type[Explorer]) -> str:
    return f"{kind.__module__.split('.')[2]}: {kind.__name__.removesuffix('Explorer')}"


def new_moves(explorer: Explorer, most: int) -> list[Move]:
    """Moves spread over the main control's range, and over the next one's if those are too few."""
    moves: list[Move] = []
    for name, control in explorer.controls.items():
        if isinstance(control, Work):
            continue
        values = positions(control)
        others = [
            Move(name, value, place, place / (len(values) - 1))
            for place, value in enumerate(values)
            if value != control.value
        ]
        chosen = np.linspace(0, len(others) - 1, min(most - len(moves), len(others)))
        # The main control goes last, since it may change what the others offer.
        moves = [others[round(at)] for at in chosen] + moves
    return moves
