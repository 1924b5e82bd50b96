"""The kernel's work for one move: from a control's new value to the encoded picture.

No value is visited twice. The `browser` topic times the rest of the way.
"""

from collections.abc import Iterator
from contextlib import redirect_stdout
from io import BytesIO, StringIO

import matplotlib.pyplot as plt

from benchmarks._explorers import APART, name_of, new_moves
from benchmarks._interact import PEERS
from benchmarks.harness import Case, Suite
from course_lib.explorers.base import Explorer
from tests.explorers.test_every_explorer import every_explorer

PEER = "interact + pyplot + scikit-learn"
MOVES = 8
LIMIT = 0.06


def suites() -> Iterator[Suite]:
    plt.switch_backend("agg")
    others = (kind for kind in every_explorer() if kind not in (*PEERS, APART))
    cases = (_case(kind) for kind in others if len(new_moves(kind(), MOVES)) > 1)
    yield Suite("A move, in the kernel", PEER, map(_case, PEERS), target=5, limit=LIMIT)
    yield Suite("A move of every other explorer, in the kernel", "", cases, limit=LIMIT)
    yield Suite("A choice in the own-table explorer, in the kernel", "", map(_case, [APART]))


def _case(kind: type[Explorer]) -> Case:
    explorer = kind()
    moves = new_moves(explorer, MOVES)
    our_moves, peers_moves = iter(moves), iter(moves)
    callback = PEERS[kind]() if kind in PEERS else None

    def ours() -> None:
        move = next(our_moves)
        explorer.move(**{move.control: move.value})

    def peer() -> None:
        assert callback is not None
        with redirect_stdout(StringIO()):
            callback(next(peers_moves).value)
        plt.savefig(BytesIO(), format="png", bbox_inches="tight")  # as a notebook shows a figure
        plt.close()

    rounds = len(moves) - 1
    return Case(name_of(kind), ours, callback and peer, least_rounds=rounds, most_rounds=rounds)
