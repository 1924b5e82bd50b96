"""Whatever the table and the touches, a tree builder works or refuses in words."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib import CourseError
from course_lib.explorers.surface import Touch
from course_lib.explorers.trees import ID3Explorer, ThresholdExplorer

NUMBERS = [[0.5, 1.5, 2.25, -3.0, 7.0], [0, 1, 2], [2.5]]
OTHERS = [["a", "b", "c"], [True, False], ["same"]]
CLASSES = [["p", "q", "r", "s"], [0, 1, 2, 3], [True, False]]
SHARES = st.floats(0, 1)
STEPS = st.tuples(st.sampled_from(["press", "drag", "remove", "button"]), SHARES, SHARES, SHARES)


@st.composite
def tables(draw, n_numeric):
    """Up to 12 rows, whose first `n_numeric` columns hold numbers. Any value may be missing."""
    n_rows = draw(st.integers(2, 12))

    def column(values, missing):
        cells = st.sampled_from([*values, *[None] * missing])
        return draw(st.lists(cells, min_size=n_rows, max_size=n_rows))

    kinds = draw(st.lists(st.sampled_from(NUMBERS), min_size=n_numeric, max_size=n_numeric))
    kinds += draw(st.lists(st.sampled_from(NUMBERS + OTHERS), min_size=1, max_size=3))
    columns = {f"x{j}": column(kind, draw(st.booleans())) for j, kind in enumerate(kinds)}
    classes = draw(st.sampled_from(CLASSES))[: draw(st.sampled_from([2, 3, 4, 2, 3, 1]))]
    return pd.DataFrame(columns | {"y": column(classes, draw(st.integers(0, 9)) == 5)})


def take(explorer, kind, which, across, up):
    def one_of(things):
        return things[round(which * (len(things) - 1))]

    if kind == "button":
        one_of(explorer.extras).click()
        return
    surfaces = [panel for panel in explorer.current.panels if hasattr(panel, "handles")]
    targets = [(surface, handle.name) for surface in surfaces for handle in surface.handles]
    surface, name = one_of(targets + [(surface, None) for surface in surfaces if surface.open])
    explorer.touch(Touch(kind, name, *surface.to_shares.inverted().transform([across, up])))


@pytest.mark.parametrize(("kind", "n_numeric"), [(ID3Explorer, 0), (ThresholdExplorer, 2)])
@settings(max_examples=20)
@given(data=st.data(), steps=st.lists(STEPS, min_size=3, max_size=8))
def test_any_table_is_refused_or_ends_in_the_librarys_tree(kind, n_numeric, data, steps):
    try:
        explorer = kind(data.draw(tables(n_numeric)))
    except CourseError:
        return
    choose, _, compare = explorer.extras
    for step in steps:
        take(explorer, *step)
        assert explorer.error is None
    compare.click()
    assert explorer.error is None

    explorer.move(tree=explorer.work.stages[next(iter(explorer.work.stages))])
    for _ in range(len(explorer.model.training_.y)):
        if not explorer.work.value.compared:
            choose.click()
            assert explorer.error is None
    assert explorer.work.value.compared
    assert explorer.yours.rules() == explorer.model.rules()
