"""The two explorers in which the reader builds a tree, touched from code."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier

from course_lib import CourseError, datasets, draw
from course_lib.explorers.surface import Touch
from course_lib.explorers.trees import ID3Explorer, ThresholdExplorer, tree_and_space
from course_lib.figures.spaces import draw_thresholds
from course_lib.trees import CART, ID3, CARTRegressor

FLIPPER, BILL = "cut flipper length (mm)", "cut bill length (mm)"
TENNIS = datasets.play_tennis()


def handles(explorer):
    surfaces = [panel for panel in explorer.current.panels if hasattr(panel, "handles")]
    return {handle.label: handle.name for surface in surfaces for handle in surface.handles}


def touch(explorer, label, kind="press", at=(0, 0), gesture=None):
    explorer.touch(Touch(kind, label and handles(explorer)[label], *at), gesture)
    assert explorer.error is None
    return explorer.current.caption


def click(explorer, words):
    next(button for button in explorer.extras if words in button.description).click()
    assert explorer.error is None
    return explorer.current.caption


def made_up(n_rows, n_columns=2, n_classes=2):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(n_rows, n_columns))).add_prefix("x")
    return table.assign(y=[f"k{row % n_classes}" for row in range(n_rows)])


def test_each_choice_is_worked_and_checked():
    explorer = ID3Explorer()
    assert "0.247" not in explorer.current.panels[0].svg
    said = touch(explorer, "Ask about Humidity")
    assert "7/14 × 0.985 + 7/14 × 0.592 = **0.788**, a gain of **0.152**" in said
    assert "ID3 asks about **Outlook**, and gains 0.247" in said
    assert "No split gains more" in touch(explorer, "Ask about Outlook")
    touch(explorer, "Outlook = Sunny")
    assert "Ask about Outlook" not in handles(explorer)
    assert "a gain of **0.571**" in touch(explorer, "Ask about Temperature")
    assert "Nothing is left to split" in touch(explorer, "Outlook = Overcast")


def test_undo_takes_back_a_split_and_not_a_selection():
    explorer = ID3Explorer()
    for label in ["Ask about Outlook", "Outlook = Rainy", "Ask about Windy", "Outlook = Sunny"]:
        touch(explorer, label)
    assert explorer.yours.n_leaves_ == 4
    explorer.work.undo()
    assert explorer.yours.n_leaves_ == 3
    touch(explorer, "The root", "remove")
    assert explorer.yours.n_leaves_ == 1


def test_letting_id3_choose_ends_in_the_lectures_tree():
    explorer = ID3Explorer()
    said = [click(explorer, "Let ID3") for _ in range(4)]
    assert [line.split(":**")[0] for line in said[:3]] == [
        "**The root",
        "**Outlook = Rainy",
        "**Outlook = Sunny",
    ]
    assert "| Your tree | 5 | 100% |" in said[3]


def test_a_drag_snaps_to_a_midpoint_and_is_one_step():
    explorer = ThresholdExplorer()
    assert "elsewhere" in touch(explorer, f"The root: {FLIPPER}", "drag", (190.2, 0), "one")
    said = touch(explorer, f"The root: {FLIPPER}", "drag", (206.3, 0), "one")
    training = explorer.model.training_
    theirs = DecisionTreeClassifier(max_depth=1).fit(training.X, training.y).tree_
    weighted = np.average(theirs.impurity[1:], weights=theirs.n_node_samples[1:])
    assert explorer.yours.root_.threshold == theirs.threshold[0]
    assert f"= **{weighted:.3f}**" in said
    assert "No split gains more" in said
    explorer.work.undo()
    assert explorer.yours.n_leaves_ == 1


def test_the_comparison_scores_the_readers_rectangles_on_held_out_rows():
    explorer = ThresholdExplorer()
    touch(explorer, f"The root: {FLIPPER}", "drag", (200.4, 0))
    touch(explorer, None, at=(180, 40))
    touch(explorer, f"flipper length (mm) ≤ 200.5: {BILL}", "drag", (0, 45))
    (X, y), cut = explorer.validation, explorer.yours.root_.children[0].threshold
    short = np.where(X.iloc[:, 1] <= cut, "Adelie", "Chinstrap")
    right = np.mean(np.where(X.iloc[:, 0] > 200.5, "Gentoo", short) == y)
    line = next(line for line in click(explorer, "Compare").splitlines() if "Your tree" in line)
    assert cut == pytest.approx(45, abs=0.3)
    assert line.endswith(f"| {right:.0%} |")
    assert len(explorer.model.training_.y) + len(y) == 342


def test_a_cut_that_its_parent_empties_comes_back():
    explorer = ThresholdExplorer()
    explorer.move(tree=explorer.work.stages["a second cut"])
    for flipper, n_leaves in [(170, 2), (206.5, 3)]:
        touch(explorer, f"The root: {FLIPPER}", "drag", (flipper, 0))
        assert explorer.yours.n_leaves_ == n_leaves


AWKWARD = {
    "mixed, with missing values": datasets.heart_disease(),
    "many columns": datasets.breast_cancer(),
    "many classes": made_up(120, n_classes=30),
    "half missing": made_up(30).pipe(lambda t: t.assign(x0=t.x0.where(t.y == "k0"))),
    "one value or none": made_up(12).assign(x0=[1.5, None] * 6, x1=2.5),
    "markup": made_up(20).set_axis(['<b>$a$"', "\\N & *b*", "y"], axis=1).replace("k0", "<i>|$"),
    "numbered": pd.DataFrame([[1.5, 2, 0], [2.5, 1, 1], [0.5, 3, 1]]),
}


@pytest.mark.parametrize("kind", [ID3Explorer, ThresholdExplorer])
@pytest.mark.parametrize("table", AWKWARD.values(), ids=AWKWARD)
def test_an_awkward_table_is_built_on_and_compared(kind, table):
    explorer = kind(table)
    click(explorer, "Let")
    assert explorer.yours.rules() == explorer.model.cut_at_depth(1).rules()
    for stage in explorer.work.stages.values():
        assert not re.search(r"\b(nan|undefined)\b", explorer.move(tree=stage).caption)
    compared = explorer.move(tree=explorer.work.value._replace(compared=True))
    assert "| Your tree |" in compared.caption
    assert not re.search(r"\b(nan|undefined)\b", compared.caption)


@pytest.mark.parametrize("more", [{}, {"B": [1, 2, 3, 4]}, {"B": [0.5, 1.5, 2.5, 3.5]}])
def test_a_card_shows_where_missing_values_go(more):
    table = pd.DataFrame({"A": ["y", "n", None, "y"], **more, "cls": list("pqpq")})
    assert "missing" in ID3Explorer(table).current.panels[0].svg


def test_a_numbered_class_is_not_mistaken_for_a_count():
    explorer = ID3Explorer(pd.DataFrame({"A": list("aab"), "y": [1, 1, 0]}))
    cards, tree, _ = explorer.current.panels
    assert "Counts: class 1 / class 0" in cards.svg
    assert tree.text.startswith("1 (2 of class 1, 1 of class 0,")


def test_no_drag_has_to_draw_a_whole_figure(monkeypatch):
    explorer, drawn = ThresholdExplorer(), []
    monkeypatch.setattr(Figure, "draw", lambda figure, _: drawn.append(figure))
    touch(explorer, f"The root: {FLIPPER}", "drag", (200.4, 0))
    touch(explorer, None, at=(180, 40))
    touch(explorer, f"flipper length (mm) ≤ 200.5: {BILL}", "drag", (0, 45))
    assert not drawn


def test_a_card_spells_out_long_values():
    heart = datasets.heart_disease().select_dtypes(exclude="number")
    cards = ID3Explorer(heart).current.panels[0].svg
    assert "asymptomatic" in cards
    assert "…" not in cards


def test_every_attribute_of_a_wide_table_has_a_card():
    table = datasets.heart_disease()
    table.insert(0, "ticket", [f"t{row}" for row in table.index])
    explorer, seen = ID3Explorer(table), set()
    for _ in range(4):
        seen |= set(handles(explorer))
        touch(explorer, "More attributes")
    assert {f"Ask about {name}" for name in table.columns[:-1]} <= seen


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: ID3Explorer(made_up(20_001)), "20,001 rows.*up to 20,000"),
        (lambda: ID3Explorer(made_up(9, n_columns=201)), "201 attributes"),
        (lambda: ThresholdExplorer(made_up(200, n_classes=51)), "51 classes"),
        (lambda: ID3Explorer(TENNIS[["Outlook"]]), "at least one attribute"),
        (lambda: ID3Explorer(TENNIS.iloc[:, -2:].assign(Windy="Weak")), "column that varies"),
        (lambda: ID3Explorer(CART().fit([1, 2], ["a", "b"], [1, 2])), "without sample_weight"),
        (lambda: ThresholdExplorer(TENNIS), "has none.*ID3Explorer"),
        (lambda: ThresholdExplorer(made_up(9), "x0", "x0"), "two different"),
        (lambda: ThresholdExplorer(made_up(9), up="x9"), "x9"),
        (lambda: ThresholdExplorer("loans.csv"), "Give a DataFrame"),
        (lambda: draw(CARTRegressor().fit([1, 2], [1, 2]), measure="gini"), "leave out measure"),
    ],
)
def test_a_refusal_names_the_mend(build, words):
    with pytest.raises(CourseError, match=words):
        build()


def test_a_drawing_shows_each_nodes_entropy_and_gain():
    model = ID3().fit(TENNIS.iloc[:, :-1], TENNIS.iloc[:, -1])
    lines = draw(model, measure="entropy").text.splitlines()
    assert lines[0] == "Outlook? (9 Yes, 5 No, H = 0.940, gain 0.247)"
    assert lines[1].endswith("Overcast: Yes (4 Yes, H = 0)")
    halves = CART().fit({"x": [1, 2], "y": [1, 1]}, list("ab"))
    assert "2 leaves" in tree_and_space(halves).to_html()


def test_the_picture_of_thresholds_names_the_best():
    # At 2.5 the left side is pure, and the right has Gini 4/9 on three rows of five.
    picture = draw_thresholds(CART().fit({"x": [1, 2, 3, 4, 5]}, list("aabba")), "x")
    assert picture.alt.endswith("4 cuts. The lowest is 0.267, for x ≤ 2.5.")


@pytest.mark.parametrize("kind", [ID3Explorer, ThresholdExplorer])
def test_a_stored_builder_has_its_pictures_in_one_row(kind):
    first_row = kind().still().to_fragment().partition("</tr>")[0]
    assert first_row.count("<img") == 3
