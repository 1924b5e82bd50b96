"""Lab 15: weights, calibration and rates by group, and three sealed tasks."""

from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from course_lib import datasets
from course_lib.evaluation import brier_score, confusion_matrix, reliability
from course_lib.evaluation.costs import row_costs
from course_lib.frozen import Stream
from course_lib.labs import Experiment, Function, Mistake, Sealed, Sheet, Tolerance, Written, forms
from course_lib.labs.definitions._scripts import fill_script
from course_lib.labs.part import Part
from course_lib.labs.problem import Problem, first_clear
from course_lib.worked import Solution
from course_lib.worked.text import number

SWAPPED = "The two numbers of each point are swapped. The mean probability comes first."
MIDDLES = "That uses the middle of each bin. Use the mean of the probabilities that are in it."
OF_ALARMS = "That divides the false alarms by all the alarms. Divide by the negative rows."
OF_ALL = "That divides the false alarms by all the group's rows. Divide by its negative rows."


def build(stream: Stream) -> Sheet:
    problems = [first_clear("calibration", _calibration, stream)]
    problems.append(first_clear("rare_class", _rare_class, stream))
    seed, miss_cost = stream.integers(0, 10_000), stream.integers(9, 25)
    data = {
        "seed": seed,
        "miss_cost": miss_cost,
        "script": fill_script(SCRIPT, VERSIONS, stream.choice(PLANS), seed),
        "wanted": {
            "recall": stream.integers(12, 19) / 20,
            "precision": stream.integers(4, 13) / 20,
            "ratio": stream.integers(15, 41) / 10,
        },
    }
    questions = [*FUNCTIONS, *_experiments(seed, miss_cost), *_sealed(), *WRITTEN]
    return Sheet("Lab 15, imbalance and calibration", [*problems, *questions], data, patience=2)


@cache
def _crashes() -> pd.DataFrame:
    return pd.get_dummies(pd.read_csv(datasets.path("crashes")), drop_first=True, dtype=int)


def split_crashes(seed: int) -> list[Any]:
    """`X_train`, `X_val`, `y_train` and `y_val`, as the lab's notebook makes them."""
    from sklearn.model_selection import train_test_split

    X, y = _crashes().drop(columns="died_yes"), _crashes()["died_yes"]
    return list(train_test_split(X, y, test_size=0.5, stratify=y, random_state=seed))


def _points(actual: Any, p: Any, n_bins: int, slip: str = "") -> list[list[float]]:
    nudged = np.minimum(np.add(p, 1e-12 * (slip == "upper bin")), 1)
    bins = reliability(actual, nudged, n_bins)
    means, shares = bins.predicted, bins.observed
    if slip == "middles":
        means = (np.maximum(np.ceil(means * n_bins), 1) - 0.5) / n_bins
    return list(np.transpose([shares, means] if slip == "swapped" else [means, shares]).tolist())


def _rates(actual: Any, sent: Any, groups: Any, slip: str = "") -> dict[str, list[float]]:
    rates = {}
    for name in sorted(set(groups)):
        rows = np.equal(groups, name)
        matrix = confusion_matrix(np.array(actual)[rows], np.array(sent)[rows], labels=[0, 1])
        (tn, fp), (fn, tp) = matrix.counts.tolist()
        base = {"alarms": fp + tp, "all": tn + fp + fn + tp}.get(slip, fp + tn)
        pair = [tp / (tp + fn), tp / (tp + fp)]
        rates[name] = [*(pair[::-1] if slip == "swapped" else pair), fp / base]
    return rates


def _calibration(stream: Stream) -> Problem | None:
    lower = stream.integers(3, 6)
    tenths = np.append(stream.integers(1, 5, lower), stream.integers(6, 10, 8 - lower))
    p = stream.permutation(tenths) / 10
    y = (stream.uniform(8) < p).astype(int)
    bins = [p < 0.5, p > 0.5]
    if any(y[rows].min() == y[rows].max() for rows in bins):
        return None
    squares, points = (p - y) ** 2, np.array([[p[rows].mean(), y[rows].mean()] for rows in bins])
    brier, baseline = float(squares.mean()), float(y.var())
    statement = Solution("Calibration").say("A model gives eight rows these probabilities.")
    statement.table(["Row", *range(1, 9)], [["p", *(f"{v:g}" for v in p)], ["Class", *y]])
    parts = [
        Part(
            "bins_by_hand", points.tolist(), marks=1, step="The reliability diagram",
            ask="Find the points of the reliability diagram, with the bins 0 to 0.5 and 0.5 to 1. "
            "Give `[[mean p, share positive], [mean p, share positive]]`.",
            mistakes=[
                Mistake("swapped", SWAPPED, points[:, ::-1].tolist()),
                Mistake("middles", MIDDLES, np.c_[[0.25, 0.75], points[:, 1]].tolist()),
            ],
            hints="Sort the rows into the two bins first. The bins may hold different numbers.",
        ),
        Part(
            "brier_by_hand", [brier, baseline], marks=1, step="The Brier score",
            ask="Find the Brier score, and that of the baseline which gives every row the "
            "prevalence. Give a list of two numbers.",
            mistakes=[
                Mistake("not squared", "The errors are not squared.",
                        [float(np.abs(p - y).mean()), baseline]),
                Mistake("sum for mean", "That is the sum of the squared errors. Take their mean.",
                        [8 * brier, baseline]),
                Mistake("baseline says 0", "That baseline gives every row 0. Give every row the "
                        "share of positive rows.", [brier, float(y.mean())]),
            ],
            hints=r"With the prevalence $\pi$, the baseline scores $\pi(1 - \pi)$.",
        ),
    ]  # fmt: skip

    def solution() -> Solution:
        worked = Solution("Calibration").step("The reliability diagram")
        rows = zip(["0 to 0.5", "0.5 to 1"], points, strict=True)
        worked.table(["Bin", "Mean p", "Share positive"], [[n, *map(number, v)] for n, v in rows])
        worked.step("The Brier score")
        worked.table(["Row", *range(1, 9)], [["Squared error", *(f"{v:.2f}" for v in squares)]])
        return worked.say(
            f"Their mean is {number(brier)}. The prevalence is {y.sum()}/8, so the baseline "
            f"scores {number(baseline)}."
        )

    data = {"probabilities": p.tolist(), "classes": y.tolist()}
    return Problem("calibration", statement, data, parts, solution)


def _rare_class(stream: Stream) -> Problem | None:
    n1, n0, w = stream.integers(3, 13), stream.integers(40, 100), stream.integers(3, 10)
    q = w * n1 / (w * n1 + n0)
    positives = 20 * np.array([stream.integers(2, 6), stream.integers(6, 11)])
    recall, precision = stream.choice((0.6, 0.75, 0.8, 0.9)), stream.choice((0.2, 0.25, 0.5))
    tp = recall * positives
    fp = tp * (1 - precision) / precision
    fpr = fp / (1000 - positives)
    statement = Solution("A rare class").say(
        f"A leaf of a tree holds {n1} positive and {n0} negative training rows. The positive class "
        f"has the weight {w}."
    )
    statement.say(
        f"Another model is used on two groups of 1,000 rows. Group A has {positives[0]} positive "
        f"rows, and group B has {positives[1]}. In both, the recall is {recall} and the precision "
        f"is {precision}."
    )
    parts = [
        Part(
            "weight_by_hand", [q, 1 / (1 + w)], marks=1, step="The weight",
            ask="Find the leaf's weighted probability. Then find the threshold at which unweighted "
            "probabilities give the same decisions as weighted ones at 0.5. Give a list of both.",
            mistakes=[
                Mistake("probability times w", "That multiplies the probability by the weight. A "
                        "weight multiplies the odds.", [w * n1 / (n1 + n0), 1 / (1 + w)]),
                Mistake("odds for probability", "That is the weighted odds. Turn them into a "
                        "probability.", [w * n1 / n0, 1 / (1 + w)]),
                Mistake("threshold 1/w", "At the threshold it is the odds that are $1/w$. Turn "
                        "them into a probability.", [q, 1 / w], may_coincide=True),
            ],
            hints="Count each positive row $w$ times, both above and below the line.",
        ),
        Part(
            "groups_by_hand", fpr.tolist(), marks=1, step="The two groups",
            ask="Find the false positive rates of groups A and B. Give a list of two fractions.",
            mistakes=[
                Mistake("of all rows", OF_ALL, (fp / 1000).tolist()),
                Mistake("of the alarms", OF_ALARMS, [1 - precision] * 2),
            ],
            hints="The recall gives TP. From TP, the precision gives all the alarms, and so FP.",
        ),
    ]  # fmt: skip

    def solution() -> Solution:
        worked = Solution("A rare class").step("The weight")
        worked.say(
            f"The probability is {w * n1}/({w * n1} + {n0}) = {number(q)}, and the threshold is "
            f"1/(1 + {w}) = {number(1 / (1 + w))}."
        )
        rows = zip("AB", map(round, tp), map(round, fp), 1000 - positives, map(number, fpr),
                   strict=True)  # fmt: skip
        return worked.step("The two groups").table(["Group", "TP", "FP", "Negative", "FPR"], rows)

    groups = {"positives": positives.tolist(), "recall": recall, "precision": precision}
    return Problem(
        "rare_class", statement, {"leaf": (n1, n0, w), "groups": groups}, parts, solution
    )


def _draw_probabilities(stream: Stream) -> tuple[Any, ...]:
    """Thousandths that end in 3 lie on no bin's edge."""
    p = (10 * stream.integers(0, 100, 10) + 3) / 1000
    return stream.integers(0, 2, 10).tolist(), p.tolist(), stream.integers(2, 6)


def _draw_decisions(stream: Stream) -> tuple[Any, ...]:
    """Every group has each of the four outcomes, so that no rate is undefined."""
    cells = [(actual, sent, group) for actual in (0, 1) for sent in (0, 1) for group in "FM"]
    rows = [cell for cell in cells for _ in range(stream.integers(1, 4))]
    return tuple(map(list, zip(*stream.permutation(rows), strict=True)))


FUNCTIONS = [
    Function(
        "reliability_points", _points, marks=2, inputs=_draw_probabilities, trials=3,
        banned=["sklearn.calibration"],
        examples=[([0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.7, 0.9], 2),
                  ([1, 0, 1, 0, 0, 1], [1.0, 0.0, 0.25, 0.5, 0.125, 0.875], 4)],
        mistakes=[
            Mistake("swapped", SWAPPED, partial(_points, slip="swapped")),
            Mistake("middles", MIDDLES, partial(_points, slip="middles")),
            Mistake("upper bin", "A probability on an edge has gone to the upper bin. It belongs "
                    "to the lower one.", partial(_points, slip="upper bin")),
        ],
        hints=["Work out each row's bin first, and then take the bins in order.",
               "`math.ceil(p * n_bins)` numbers the bins from 1, except when p is 0."],
    ),
    Function(
        "group_rates", _rates, marks=2, inputs=_draw_decisions, trials=3,
        examples=[([1, 1, 0, 0, 0], [1, 0, 1, 1, 0], ["all"] * 5),
                  ([1, 0, 1, 0, 0, 1, 0, 1, 0], [1, 0, 1, 1, 0, 0, 1, 1, 0], list("aabbbbccc"))],
        mistakes=[
            Mistake("of all rows", OF_ALL, partial(_rates, slip="all")),
            Mistake("of the alarms", OF_ALARMS, partial(_rates, slip="alarms")),
            Mistake("swapped", "Recall and precision are swapped. Recall divides by the positive "
                    "rows.", partial(_rates, slip="swapped")),
        ],
        hints="For each group, count TP, FP, FN and TN among its own rows.",
    ),
]  # fmt: skip


def _experiments(seed: int, miss_cost: int) -> list[Experiment]:
    split, threshold = cache(partial(split_crashes, seed)), 1 / (1 + miss_cost)

    def probabilities(model: Any) -> Any:
        X, X_val, y, _ = split()
        return model.fit(X, y).predict_proba(X_val)[:, 1]

    @cache
    def logistic(weight: int) -> Any:
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        model = LogisticRegression(class_weight={0: 1, 1: weight})
        return probabilities(make_pipeline(StandardScaler(), model))

    def costs(miss: int = miss_cost) -> dict[str, list[float]]:
        actual = split()[3].to_numpy()
        return {
            name: [
                row_costs(actual, logistic(weight) >= t, 1, miss).mean() for t in (0.5, threshold)
            ]
            for name, weight in [("plain", 1), ("weighted", miss_cost)]
        }

    def briers(method: str = "isotonic") -> dict[str, float]:
        from sklearn.calibration import CalibratedClassifierCV
        from sklearn.naive_bayes import GaussianNB

        calibrated = CalibratedClassifierCV(GaussianNB(), method=method, cv=3, ensemble=False)
        _, _, y, actual = split()
        said = {
            "baseline": np.full(len(actual), y.mean()),
            "bayes": probabilities(GaussianNB()),
            "calibrated": probabilities(calibrated),
        }
        return {name: brier_score(actual, p) for name, p in said.items()}

    def by_belt(cut: float = threshold) -> dict[str, list[float]]:
        _, X_val, _, actual = split()
        belts = np.where(X_val["belt_yes"], "belt", "no belt").tolist()
        return _rates(actual, (logistic(1) >= cut).astype(int), belts)

    return [
        Experiment(
            # Solvers stop at slightly different weights, and so may disagree about one death.
            "remedy_costs", costs, marks=1, tolerance=Tolerance(0.006),
            mistakes=[Mistake("error rate", "That counts a miss as 1. It costs `miss_cost`.",
                              partial(costs, 1))],
            hints="Add `miss_cost` for each miss and 1 for each false alarm. Divide by the rows.",
        ),
        Experiment(
            "briers", briers, marks=1, tolerance=Tolerance(0.0002, places=4),
            mistakes=[Mistake("sigmoid", "That is Platt scaling, the default. Ask for isotonic "
                              "regression.", partial(briers, "sigmoid"))],
            hints="The baseline gives every validation row the mean of `y_train`.",
        ),
        Experiment(
            "belt_rates", by_belt, marks=1, tolerance=Tolerance(0.015),
            mistakes=[Mistake("threshold 0.5", "That uses the threshold 0.5. Use the one from your "
                              "costs.", partial(by_belt, 0.5))],
            hints='`np.where(X_val["belt_yes"] == 1, "belt", "no belt")` names each row\'s group.',
        ),
    ]  # fmt: skip


SCRIPT = """\
def oversample(rows):
    return rows.loc[rows.index.repeat(np.where(rows["died"] == 1, miss_cost, 1))]


def divide(rows):
    return train_test_split(rows, stratify=rows["died"], random_state={seed})


rows = X_train.assign(died=y_train)
{}
classifier = make_pipeline(StandardScaler(), LogisticRegression())
classifier.fit(fit[X_train.columns], fit["died"])
q = classifier.predict_proba(held[X_train.columns])[:, 1]
p = {}
sent = {} >= 1 / (1 + miss_cost)
{} = confusion_matrix(held["died"], sent)
mended = [p.mean(), tp / (tp + fn), fp / (fp + tn)]"""
VERSIONS = [
    ("fit, held = divide(oversample(rows))", "fit, held = divide(rows)\nfit = oversample(fit)"),
    ("q / (q + miss_cost * (1 - q))", "q / miss_cost"),
    ("p", "q"),
    ("(tn, fp), (fn, tp)", "(tp, fn), (fp, tn)"),
]
PLANS = ("0001", "0010", "0100", "1011", "1101", "1110")


def _sealed() -> list[Sealed]:
    share, count = forms.number(0, 1), forms.number(1, 10_000)
    X = _crashes()[["age", "model year", "belt_yes"]]
    return [
        Sealed(
            "mended", marks=2, form=forms.list_of(share, 3),
            hints="Print what each line makes. Compare it with what you know of the drivers.",
        ),
        Sealed(
            "unequal_table", marks=2,
            form=forms.table(dict.fromkeys(("tp", "fp", "fn", "tn"), count), 2, 2),
            hints="In the lesson's formula for the FPR, which factor is still free to differ?",
        ),
        Sealed(
            "chances", marks=2, form=forms.each_row(share),
            calls=[(X[:1000], _crashes()["died_yes"][:1000], 2, X[1000:1100])],
            hints=["First get good probabilities for rows like those of `X`. Then ask what the "
                   "sampling did to the odds.",
                   "To test it, drop negative rows from `X_train`, and score it on `X_val`."],
        ),
    ]  # fmt: skip


WRITTEN = [
    Written(
        "your_diagram", marks=2,
        rubric=[
            "Says from the student's own diagram where naive Bayes is wrong, and which way.",
            "Gives a cause that applies to this table.",
            "Judges both Brier scores against the baseline's.",
        ],
    ),
    Written(
        "equal_rates", marks=1,
        rubric=["Says why the three rates cannot all be equal, and argues for one of them."],
    ),
]  # fmt: skip
