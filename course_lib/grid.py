"""Rows that form a grid, as they do in every picture of decision regions.

A model can often predict a grid with far less work than it needs for as many scattered rows.
"""

from dataclasses import dataclass

from course_lib.arrays import Floats

FEWEST_POINTS = 400


@dataclass(frozen=True)
class Grid:
    """Every pair of values of two attributes. From row to row, the `fast` one changes first."""

    fast: int
    across: Floats  # the fast attribute's values, ascending
    down: Floats  # the other's

    @classmethod
    def find(cls, X: Floats) -> "Grid | None":
        """The grid that these rows form, in either of `np.meshgrid`'s orders, if they do."""
        if X.shape[1] != 2 or len(X) < FEWEST_POINTS:
            return None
        fast = int(X[0, 0] == X[1, 0])
        width = int(X[:, 1 - fast].searchsorted(X[0, 1 - fast], side="right"))
        if width < 2 or len(X) % width:
            return None
        xs, ys = X[:, fast].reshape(-1, width), X[:, 1 - fast].reshape(-1, width)
        across, down = xs[0], ys[:, 0]
        ascending = (across[1:] > across[:-1]).all() and (down[1:] > down[:-1]).all()
        if ascending and (xs == across).all() and (ys == down[:, None]).all():
            return cls(fast, across, down)
        return None
