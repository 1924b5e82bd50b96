"""From a real input event to new pixels, in JupyterLab in Chromium. No value is visited twice.

The explorer and its peer share one page, kernel and server, so the peer gains from the server's
settings too. Times are elapsed, even with --cpu.
"""

from collections.abc import Iterator
from itertools import cycle, islice

from benchmarks._explorers import APART, Bare, Move, name_of, new_moves, new_strokes
from benchmarks._interact import PEERS
from benchmarks._page import Page, open_page
from benchmarks.harness import Case, Elapsed, Suite
from benchmarks.sliders import LIMIT, PEER
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.hands_on import HandsOn
from tests.browser.driver import find_browser
from tests.explorers.test_every_explorer import every_explorer

DRAGGED = ["SigmoidExplorer", "ResampleExplorer", "RbfExplorer"]


def suites() -> Iterator[Suite]:
    if (program := find_browser()) is None:
        print("No browser timings: Chromium was not found. COURSE_BROWSER can name it.\n")
        return
    kinds = list(every_explorer())
    with open_page(program) as page:
        cases = (_move(page, kind, name_of(kind), 8) for kind in PEERS)
        yield Suite("A move, from input to pixels", PEER, cases, target=5, limit=LIMIT)
        cases = (_strokes(page, kind) for kind in kinds if issubclass(kind, HandsOn))
        yield Suite("A drag or a press on a picture, from input to pixels", "", cases, limit=LIMIT)
        others = (kind for kind in kinds if kind not in (*PEERS, APART) and new_moves(kind(), 1))
        cases = (_move(page, kind, name_of(kind), 5) for kind in others)
        yield Suite("A move of every other explorer, from input to pixels", "", cases, limit=LIMIT)
        apart = {APART: "own table: five models cross-validated", Bare: "no picture, only a number"}
        cases = (_move(page, kind, name, 9) for kind, name in apart.items())
        yield Suite("The most and the least work, from input to pixels", "", cases)
        cases = (_drag(page, kind) for kind in kinds if kind.__name__ in DRAGGED)
        yield Suite("The last value of a fast drag", "Two single moves", cases, floor=1)


def _visible_moves(explorer: Explorer, most: int) -> list[Move]:
    """Tried in this process first, since a move that changes no pixel cannot be timed."""

    def shown(frame: Frame) -> str:
        return frame.to_solution().to_markdown(images=True)

    return [
        move
        for move in new_moves(explorer, most)
        if shown(explorer.current) != shown(explorer.move(**{move.control: move.value}))
    ]


def _move(page: Page, kind: type[Explorer], name: str, most: int) -> Case:
    twin = kind()
    moves = _visible_moves(twin, most)
    our_moves, peers_moves = iter(moves), iter(moves)
    page.show(kind)

    def ours() -> Elapsed:
        move = next(our_moves)
        return page.move(page.control(list(twin.controls).index(move.control)), move)

    def peer() -> Elapsed:
        return page.move(page.peers_slider, next(peers_moves))

    return Case(name, ours, peer if kind in PEERS else None, len(moves), len(moves), warm_ups=0)


def _strokes(page: Page, kind: type[HandsOn]) -> Case:
    strokes = list(new_strokes(kind(), 7))
    page.show(kind)
    waiting, rounds = iter(strokes), len(strokes)
    return Case(name_of(kind), lambda: page.stroke(next(waiting)), None, rounds, rounds, warm_ups=0)


def _drag(page: Page, kind: type[Explorer]) -> Case:
    """Thirty moves, one for each frame of the screen, then the wait for the last one's picture."""
    twin = kind()
    moves = cycle(new_moves(twin, 7))
    page.show(kind)

    def drag() -> Elapsed:
        way = list(islice(moves, 30))
        seconds = page.move(page.control(0), *way)
        page.check_shows(twin.move(**{way[-1].control: way[-1].value}))
        return seconds

    def two_moves() -> Elapsed:
        return Elapsed(sum(page.move(page.control(0), next(moves)) for _ in range(2)))

    return Case(name_of(kind), drag, two_moves, least_rounds=3, most_rounds=3, warm_ups=0)
