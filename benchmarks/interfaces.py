"""Everything else that a user waits for, and how its time and memory grow. The tables are made up.

Whatever runs in another process is timed as it elapses, even with --cpu.
"""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import psutil

from benchmarks._explorers import name_of
from benchmarks._memory import Command, allocated, resident
from benchmarks.harness import Case, Elapsed, Suite
from course_lib import draw, explain, read_table
from course_lib.bayes import NaiveBayes
from course_lib.ensembles import RandomForest
from course_lib.evaluation import confusion_matrix, roc_curve
from course_lib.explorers.base import Explorer
from course_lib.explorers.controls import positions
from course_lib.explorers.trees import size, splits
from course_lib.labs.copies import read_notebook
from course_lib.publishing.refresh import execute
from course_lib.svm import SVM
from course_lib.trees import CART, ID3

LESSONS = sorted((Path(__file__).parents[1] / "notebooks").glob("[0-9]*.ipynb"))
ONCE: dict[str, Any] = {"least_rounds": 1, "most_rounds": 1, "warm_ups": 0}
FEW: dict[str, Any] = {"least_rounds": 3, "most_rounds": 3}
LARGER = "Ten times the size"


def suites() -> Iterator[Suite]:
    yield Suite("Starting, in a new Python", "import sklearn.tree", _starts(), target=2, floor=2)
    yield Suite("Run All in a new kernel, without a browser", "", map(_run, LESSONS), limit=10)
    yield Suite("read_table, on a clean file", "pandas.read_csv", _reads())
    yield Suite("explain and draw, fitted on 300 rows", LARGER, _views(), growth=True)
    yield Suite("Files and commands", LARGER, _files(), growth=True)
    kinds = [splits.ManyValuesExplorer, size.ResampleExplorer]
    yield Suite("A thousand moves of one slider", "", map(_thousand_moves, kinds))


def _table(n_rows: int) -> pd.DataFrame:
    """Six numeric and four categorical attributes, and a class that they partly predict."""
    random = np.random.default_rng(n_rows)
    numbers = {f"x{j}": random.normal(50, 20, n_rows).round(2) for j in range(6)}
    words = {f"c{j}": random.choice(["red", "green", "dark blue"], n_rows) for j in range(4)}
    score = numbers["x0"] - numbers["x1"] + 30 * (words["c0"] == "red")
    return pd.DataFrame(numbers | words).assign(
        y=np.where(score + random.normal(0, 15, n_rows) > 10, "Yes", "No")
    )


def _elapsed(job: Callable[..., object], *arguments: Any, **options: Any) -> Elapsed:
    start = time.perf_counter()
    job(*arguments, **options)
    return Elapsed(time.perf_counter() - start)


def _starts() -> Iterator[Case]:
    def python(*arguments: str) -> Callable[[], Elapsed]:
        line = [sys.executable, *arguments]
        return partial(_elapsed, subprocess.run, line, check=True, capture_output=True)

    peer = python("-c", "import sklearn.tree")
    yield Case("import course_lib.trees", python("-c", "import course_lib.trees"), peer, **FEW)
    yield Case("course --help", python("-m", "course_lib", "--help"), peer, **FEW)


def _run(lesson: Path) -> Case:
    return Case(
        lesson.stem, lambda: _elapsed(execute, read_notebook(lesson), lesson, 120, "Failed"), **ONCE
    )


def _csv(n_rows: int) -> bytes:
    return _table(n_rows).to_csv(index=False).encode()


def _reads() -> Iterator[Case]:
    for n_rows in (300, 3000, 30_000):
        data = _csv(n_rows)
        peer = partial(lambda data: pd.read_csv(BytesIO(data)), data)
        yield Case(f"{n_rows:,} rows", partial(read_table, data), peer)


def _growth(name: str, usual: Callable[[], object], larger: Callable[[], object]) -> Case:
    def peaks() -> str:
        return f"allocates {allocated(usual):.1f} MB, then {allocated(larger):.1f} MB"

    return Case(name, usual, larger, least_rounds=1, most_rounds=3, note=peaks)


def _views() -> Iterator[Case]:
    makers: dict[str, Callable[[Any], Any]] = {
        "ID3": lambda table: ID3().fit(table.filter(regex="^c"), table["y"])
    }
    for model in (CART, NaiveBayes, SVM, RandomForest):
        makers[model.__name__] = partial(_fitted, model)
    makers["ROC curve"] = lambda table: roc_curve(table["y"], table["x0"], "Yes")
    makers["confusion matrix"] = lambda table: confusion_matrix(table["c0"], table["c1"])
    for name, make in makers.items():
        subjects = [make(_table(n_rows)) for n_rows in (300, 3000)]
        yield _growth(f"explain, {name}", *(partial(_page, each) for each in subjects))
        yield _growth(f"draw, {name}", *(partial(draw, each) for each in subjects))


def _fitted(model: Any, table: pd.DataFrame) -> Any:
    return model().fit(table.iloc[:, :-1], table["y"])


def _page(subject: object) -> str:
    return explain(subject).to_html()


def _commands(name: str, usual: Command, larger: Command) -> Case:
    def peaks() -> str:
        return f"peak {usual.peak:.0f} MB, then {larger.peak:.0f} MB, in all its processes"

    return Case(name, usual, larger, note=peaks, **ONCE)


def _files() -> Iterator[Case]:
    yield _growth("read_table, 3,000 rows", *(partial(read_table, _csv(n)) for n in (3000, 30_000)))
    papers = (Command("paper", "--out", "exam", "--seed", 1, "--sets", sets) for sets in (2, 20))
    yield _commands("course paper, 2 sets", *papers)
    with TemporaryDirectory() as scratch:
        sites = []
        for count in (1, 10):
            (folder := Path(scratch, str(count))).mkdir()
            for copy in range(count):
                shutil.copy(LESSONS[0], folder / f"{copy:02}-lesson.ipynb")
            sites.append(Command("site", "--out", "site", "--notebooks", folder))
        yield _commands("course site, 1 lesson and the manual", *sites)


def _thousand_moves(kind: type[Explorer]) -> Case:
    """In a new process, where no memory that was freed earlier can hide a leak."""
    growth: list[float] = []

    def moves() -> Elapsed:
        with get_context("spawn").Pool(1) as process:
            seconds, megabytes = process.apply(_slide, [kind])
        growth.append(megabytes)
        return Elapsed(seconds)

    def change() -> str:
        return f"memory {growth[-1]:+.1f} MB from move 100 to move 1,000"

    return Case(name_of(kind), moves, note=change, **ONCE)


def _slide(kind: type[Explorer]) -> tuple[float, float]:
    explorer = kind()
    name, control = next(iter(explorer.controls.items()))
    values, memory, start = cycle(positions(control)), [], time.perf_counter()
    for count in (100, 900):
        for value in islice(values, count):
            explorer.move(**{name: value})
        memory.append(resident(psutil.Process()))
    return time.perf_counter() - start, memory[1] - memory[0]
