"""Why a vote can beat its voters, and when it cannot."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from course_lib.ensembles.majority import majority_error, wrong_voters
from course_lib.figures.canvas import Canvas
from course_lib.figures.ensembles.stages import LOOKS, legend_above
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK, PALE, tint
from course_lib.picture import Picture
from course_lib.worked.text import number


def draw_mistakes(teams: Mapping[str, Sequence[Sequence[int]]], n_rows: int = 10) -> Picture:
    """A panel for each team, from the rows (counted from 1) that each of its voters gets wrong."""
    canvas, words = Canvas(len(teams), 480 * len(teams), 250), []
    rows = np.arange(1, n_rows + 1)
    for axes, (name, voters) in zip(canvas.axes, teams.items(), strict=True):
        wrong = np.array([np.isin(rows, mistakes) for mistakes in voters])
        outvoted = wrong.mean(axis=0) > 0.5
        places = [*range(len(voters)), len(voters) + 0.4]
        for place, line in zip(places, [*wrong, outvoted], strict=True):
            for row, is_wrong in zip(rows.tolist(), line, strict=True):
                fill = tint(ACCENT, 0.6) if is_wrong else tint(PALE, 0.6)
                tile(axes, row, place, "✗" if is_wrong else "✓", fill)
        words.append(f"{name}: the vote gets {outvoted.sum()} wrong")
        axes.set_title(words[-1], fontsize=10.5)
        axes.set_yticks(places, [*(f"voter {at + 1}" for at in range(len(voters))), "vote"])
        axes.set(xticks=rows, xlabel="row (✓ right, ✗ wrong)")
        bare(axes, n_rows + 0.5, places[-1] + 0.5)
    return canvas.drawing(f"Each voter's mistakes on {n_rows} rows. {'. '.join(words)}.")


def draw_majority(n_voters: int, error: float) -> Picture:
    """How many independent voters are wrong at once; and the vote's error against a voter's."""
    canvas, lost = Canvas(2, 920, 350), majority_error(n_voters, error)
    left, right = canvas.axes
    chances, k = wrong_voters(n_voters, error), np.arange(n_voters + 1)
    most = k > n_voters / 2
    left.bar(k[~most], chances[~most], color=GREY, label="vote right")
    left.bar(k[most], chances[most], color=ACCENT, label=f"vote wrong: {number(lost)}")
    left.axvline(n_voters / 2, color=INK, ls=":")
    left.set(xlabel=f"k, the number of the {n_voters} who are wrong", ylabel="probability")
    left.set_xticks(k[:: 1 + n_voters // 12])
    legend_above(left)

    errors = np.linspace(0, 1, 101)
    for n, (colour, dashes) in zip((1, n_voters, 101), LOOKS, strict=False):
        votes = [majority_error(n, each) for each in errors]
        right.plot(errors, votes, c=colour, ls=dashes, lw=2, label=f"T = {n}")
    right.plot(error, lost, "o", c=INK)
    right.axvspan(0, 0.5, color=tint(GREEN, 0.1), zorder=0)
    right.axvspan(0.5, 1, color=tint(ACCENT, 0.1), zorder=0)
    right.text(0.25, 0.97, "ε < 0.5:\nvoting helps", ha="center", va="top")
    right.text(0.76, 0.03, "ε > 0.5:\nvoting harms", ha="center", va="bottom")
    right.axvline(0.5, color=INK, ls=":")
    right.set(xlabel="ε, the error of each voter", ylabel="error of the vote", xlim=(0, 1))
    legend_above(right)
    return canvas.drawing(
        f"Of {n_voters} independent voters with error {error:g}, a majority is wrong with "
        f"probability {number(lost)}. A vote helps if the error is below 0.5, and harms above it."
    )


def draw_correlation(error: float, correlations: Sequence[float] = (1, 0.5, 0.2, 0)) -> Picture:
    """The error of a vote against the number of voters, for each correlation between them."""
    canvas, sizes, ends = Canvas(width=600, height=330), range(1, 82, 2), []
    (axes,) = canvas.axes
    for correlation, (colour, dashes) in zip(correlations, LOOKS, strict=False):
        errors = [majority_error(n, error, correlation) for n in sizes]
        axes.plot(sizes, errors, c=colour, ls=dashes, lw=2)
        name = f"c = {correlation:g}" + {0.0: " (independent)", 1.0: " (copies)"}.get(
            correlation, ""
        )
        axes.text(sizes[-1], errors[-1] + 0.03 * error, name, ha="right", va="bottom")
        ends.append(f"{number(errors[-1])} at correlation {correlation:g}")
    axes.set(xlabel="T, the number of voters", ylabel="error of the vote", ylim=(0, 1.15 * error))
    return canvas.drawing(f"The error of a vote of {sizes[-1]} is {', '.join(ends)}.")


def tile(axes: Axes, x: float, y: float, text: str, fill: str, edge: str = "none") -> None:
    """One labelled cell of a grid whose cells are 1 apart."""
    axes.bar(x, 0.84, 0.88, y - 0.42, color=fill, edgecolor=edge, lw=1.5)
    axes.text(x, y, text, ha="center", va="center", color=INK)


def bare(axes: Axes, right: float, bottom: float) -> None:
    """Make the axes a page for tiles, with columns from 1 and lines from 0 downwards."""
    axes.set(xlim=(0.5, right), ylim=(bottom, -0.5))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
