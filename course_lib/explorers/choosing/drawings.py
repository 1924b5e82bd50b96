"""Data that is painted with a spray can, and some finished drawings."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from course_lib.arrays import Floats, Ints
from course_lib.frozen import Stream

EDGE = 3.0
"""Both attributes run from minus this to this."""

SPRAY = 0.35
"""How far a point may land from its dab, along each axis."""


class Dab(NamedTuple):
    """One touch of the spray can. It leaves two training points and two validation points."""

    x: float
    y: float
    code: int  # the class: 0 or 1


Drawing = tuple[Dab, ...]


def sprayed(drawing: Drawing) -> tuple[Floats, Floats, Ints]:
    """The training points, as many validation points, and the classes, which both share."""
    points = np.reshape([_landings(dab) for dab in drawing], (-1, 2, 2))  # (pair, use, attribute)
    return points[:, 0], points[:, 1], np.array([dab.code for dab in drawing], int).repeat(2)


@lru_cache(maxsize=1000)
def _landings(dab: Dab) -> Floats:
    """They depend on this dab alone, so they stay where they are when another is rubbed out."""
    chance = Stream(f"spray {dab.x:.3f} {dab.y:.3f} {dab.code}").uniform(8).reshape(4, 2)
    return np.asarray(np.clip(SPRAY * (2 * chance - 1) + [dab.x, dab.y], -EDGE, EDGE))


def _stroke(code: int, start: Any, end: Any, n_dabs: int) -> Drawing:
    return tuple(Dab(x, y, code) for x, y in np.linspace(start, end, n_dabs).tolist())


def _circle(code: int, x: float, y: float, radius: float, n_dabs: int) -> Drawing:
    turns = np.linspace(0, 2 * np.pi, n_dabs, endpoint=False)
    places = np.column_stack([x + radius * np.cos(turns), y + radius * np.sin(turns)])
    return tuple(Dab(across, up, code) for across, up in places.round(2).tolist())


DRAWINGS: dict[str, Drawing] = {
    "two clouds": _circle(0, -1.4, 0, 0.6, 8) + _circle(1, 1.4, 0, 0.6, 8),
    "a slope": _stroke(0, (-2.5, -1.4), (1.4, 2.5), 10) + _stroke(1, (-1.4, -2.5), (2.5, 1.4), 10),
    "four stripes": tuple(
        dab
        for at, x in enumerate([-2.25, -0.75, 0.75, 2.25])
        for dab in _stroke(at % 2, (x, -1.2), (x, 1.2), 7)
    ),
    "four corners": tuple(
        dab for x in (-1.5, 1.5) for y in (-1.5, 1.5) for dab in _circle(int(x != y), x, y, 0.5, 6)
    ),
    "a ring": _circle(0, 0, 0, 2.2, 16) + _circle(1, 0, 0, 0.6, 10),
}
