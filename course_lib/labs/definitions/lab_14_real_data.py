"""Lab 14: preparing columns by hand and from scratch, a pipeline, and three sealed tasks."""

from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from course_lib import datasets
from course_lib.evaluation import roc_auc
from course_lib.frozen import Stream
from course_lib.labs import Experiment, Function, Mistake, Sealed, Sheet, Tolerance, Written, forms
from course_lib.labs.definitions._scripts import fill_script
from course_lib.labs.part import Part
from course_lib.labs.problem import Problem, first_clear
from course_lib.worked import Solution
from course_lib.worked.text import number

NUMERIC = ["fage", "mage", "weeks", "visits", "gained"]
CATEGORICAL = ["sex", "habit", "marital"]
MEANINGS = {
    "id": "the record's number",
    "fage": "the father's age",
    "mage": "the mother's age",
    "weeks": "weeks of pregnancy",
    "visits": "visits to hospital during the pregnancy",
    "gained": "pounds that the mother gained",
    "weight": "the baby's weight in pounds",
    "sex": "the baby's sex, from a scan",
    "habit": "whether the mother smokes",
    "marital": "whether the mother is married",
}

MEAN_FILLED = "That fills with the mean. Fill with the median of the known training values."
NOT_FILLED = "That takes the mean and σ from the known values. Fill the column first."
ONE_FEWER = "That divides by n − 1. To standardise, divide the sum of squares by n."


def build(stream: Stream) -> Sheet:
    problems = [first_clear("preparing", _preparing, stream)]
    problems.append(first_clear("judging", _judging, stream))
    seed = stream.integers(0, 10_000)
    X, y, codebook = _register(stream)
    data = {
        "seed": seed,
        "script": fill_script(SCRIPT, VERSIONS, stream.choice(PLANS), seed),
        "leaky_auc": stream.integers(75, 96) / 100,
        "register": X,
        "low": y,
        "codebook": codebook,
    }
    questions = [*FUNCTIONS, *_experiments(seed), *_sealed(X, y), *WRITTEN]
    return Sheet("Lab 14, real data", [*problems, *questions], data, patience=2)


@cache
def _births() -> pd.DataFrame:
    return pd.read_csv(datasets.path("births"))


def split_births(seed: int) -> list[Any]:
    """`X_train`, `X_test`, `y_train` and `y_test`, as the lab's notebook makes them."""
    from sklearn.model_selection import train_test_split

    X, y = _births().drop(columns="lowbirthweight"), _births()["lowbirthweight"].eq("low")
    return list(train_test_split(X, y.astype(int), stratify=y, random_state=seed))


def _register(stream: Stream) -> tuple[pd.DataFrame, "pd.Series[int]", dict[str, str]]:
    """The births as another office might export them, their classes, and each field's meaning."""
    births, order = _births(), stream.permutation(list(MEANINGS))
    fields = [f"F{n}" for n in sorted(stream.choice(range(10, 100), len(order), replace=False))]
    weeks = births["weeks"].mask(stream.uniform(len(births)) < 0.04, stream.choice((999, 9999)))
    X = births.assign(weeks=weeks)[order].set_axis(fields, axis=1)
    codebook = {field: MEANINGS[name] for field, name in zip(fields, order, strict=True)}
    return X, births["lowbirthweight"].eq("low").astype(int).rename("low"), codebook


def _standardised(train: Any, new: Any, slip: str = "") -> list[float]:
    from sklearn.preprocessing import StandardScaler

    train, new = (np.array(values, dtype=float)[:, None] for values in (train, new))
    fill = np.nanmean(train) if slip == "mean" else np.nanmedian(train)
    filled, new = (np.where(np.isnan(values), fill, values) for values in (train, new))
    scaler = StandardScaler().fit({"unfilled": train, "refitted": new}.get(slip, filled))
    shrink = np.sqrt(1 - 1 / len(train)) if slip == "n - 1" else 1
    return list((shrink * (new[:, 0] - scaler.mean_) / scaler.scale_).tolist())


def _encoded(categories: Any, classes: Any, new: Any, slip: str = "") -> list[float]:
    from sklearn.preprocessing import TargetEncoder

    encoder = TargetEncoder(smooth=0.0, target_type="continuous")
    shares = encoder.fit(np.c_[categories], classes).encodings_[0]
    if slip == "counts":
        shares = shares * np.unique(categories, return_counts=True)[1]
    unseen = {"zero": 0.0, "mean of shares": shares.mean()}.get(slip, encoder.target_mean_)
    learned = dict(zip(encoder.categories_[0], shares, strict=True))
    return [float(learned.get(category, unseen)) for category in new]


def _preparing(stream: Stream) -> Problem | None:
    known = sorted(stream.choice(range(2, 21), 4, replace=False))
    median, new = (known[1] + known[2]) / 2, stream.integers(1, 25)
    mean = (sum(known) + median) / 5
    kinds, classes = stream.permutation(list("AAAABBBBB")), stream.integers(0, 2, 9)
    if median % 1 or mean % 1 or abs(mean - median) < 1 or new in (mean, median):
        return None
    visits = stream.permutation([*known, None])
    same = np.equal.outer(kinds, kinds)
    with_own, others = same @ classes / same.sum(1), (same @ classes - classes) / (same.sum(1) - 1)
    if np.isin(with_own, (0, 1)).any():
        return None
    z = partial(_standardised, visits, [new, None])
    listed = ", ".join("?" if value is None else str(value) for value in visits)
    statement = Solution("Preparing columns").say(
        f"Five training rows give these numbers of visits, of which one is missing: **{listed}**. "
        "In another table, nine training rows have a clinic and a class."
    )
    statement.table(["Row", *range(1, 10)], [["Clinic", *kinds], ["Class", *classes]])
    parts = [
        Part(
            "scaled_by_hand", z(), marks=1, step="Impute, then standardise",
            ask=f"Impute the median, and standardise. What do a new value of {new} and a new "
            "missing value become? Give a list of two numbers.",
            mistakes=[
                Mistake("mean for median", MEAN_FILLED, z("mean")),
                Mistake("scaled before filling", NOT_FILLED, z("unfilled")),
                Mistake("n - 1", ONE_FEWER, z("n - 1")),
            ],
            hints="Find the mean and σ of the five filled values. New rows change neither.",
        ),
        Part(
            "encoded_by_hand", others[:4].tolist(), marks=1, step="Target encoding",
            ask="Target-encode the clinic of rows 1 to 4, so that no row's own class leaks into "
            "its encoding. Use all the other rows of its clinic. Give a list of four numbers.",
            mistakes=[
                Mistake("own class included", "Each row's own class is in its encoding, which is "
                        "the leak. Leave the row out.", with_own[:4].tolist()),
                Mistake("own row counted", "The row is left out of the sum, but not out of the "
                        "count.", (with_own - classes / same.sum(1))[:4].tolist()),
            ],
            hints="Cover the row with a finger. What share of its clinic's other rows is positive?",
        ),
    ]  # fmt: skip

    def solution() -> Solution:
        squares = sum((value - mean) ** 2 for value in [*known, median])
        worked = Solution("Preparing columns").step("Impute, then standardise")
        worked.say(
            f"The median is {median:g}. The filled column has the mean {mean:g}, and its squared "
            f"distances add up to {squares:g}, so σ = {number((squares / 5) ** 0.5)}. The new "
            f"values become {' and '.join(map(number, z()))}."
        )
        rows = zip(range(1, 5), same @ classes - classes, same.sum(1) - 1, map(number, others),
                   strict=False)  # fmt: skip
        header = ["Row", "Other positive rows", "Other rows", "Encoding"]
        return worked.step("Target encoding").table(header, rows)

    data = {"visits": visits, "new_visits": new, "clinics": kinds, "classes": classes.tolist()}
    return Problem("preparing", statement, data, parts, solution)


def _judging(stream: Stream) -> Problem | None:
    a, gains = stream.integers(68, 89, 5), stream.integers(-3, 8, 5)
    b, positives = a + gains, stream.integers(25, 61)
    found, rows = stream.integers(positives // 2, positives * 4 // 5), 50 * stream.integers(6, 13)
    mean, spread, recall = float(gains.mean()), float(gains.std(ddof=1)), found / positives

    def interval(n: int, deviations: int = 2) -> list[float]:
        half = deviations * (recall * (1 - recall) / n) ** 0.5
        return [recall - half, recall + half]

    statement = Solution("Judging a model").say(
        "Two pipelines have these AUCs, in hundredths, on the same five folds."
    )
    statement.table(["Fold", *range(1, 6)], [["A", *a], ["B", *b]]).say(
        f"The chosen one is tested on {rows} rows. Of the {positives} positive rows it finds "
        f"{found}."
    )
    parts = [
        Part(
            "paired_by_hand", [mean, spread], marks=1, step="Fold by fold",
            ask="Find the mean and the standard deviation $s$ of the differences B − A, in "
            "hundredths. Give a list of two numbers.",
            mistakes=[
                Mistake("A - B", "That is A − B. Subtract A from B.", [-mean, spread]),
                Mistake("divided by k", "That divides by 5. For the spread over $k$ folds, divide "
                        "by $k - 1$.", [mean, float(gains.std())]),
                Mistake("spreads subtracted", "That subtracts the two spreads. Subtract fold by "
                        "fold first.", [mean, float(abs(b.std(ddof=1) - a.std(ddof=1)))]),
            ],
            hints="Write down the five differences, and then forget A and B.",
        ),
        Part(
            "interval_by_hand", interval(positives), marks=1, step="The interval",
            ask="Find the 95% interval of the recall, by the formula of lesson 13. Give a list of "
            "its two ends, as fractions.",
            mistakes=[
                Mistake("all the rows", "That takes $n$ to be all the test rows. Recall is "
                        "measured on the positive rows alone.", interval(rows)),
                Mistake("one deviation", "That goes one standard deviation each way. A 95% "
                        "interval goes two.", interval(positives, 1)),
            ],
            also=[[recall + 0.98 * (end - recall) for end in interval(positives)]],  # 1.96 for 2
            hints=r"The interval is $r \pm 2\sqrt{r(1 - r)/n}$. On which rows is $r$ measured?",
        ),
    ]  # fmt: skip

    def solution() -> Solution:
        worked = Solution("Judging a model").step("Fold by fold")
        worked.table(["Fold", *range(1, 6)], [["B − A", *gains]])
        worked.say(f"The mean is {mean:g}. With the divisor 4, $s$ = {number(spread)}.")
        return worked.step("The interval").say(
            f"The recall is {found}/{positives} = {number(recall)}, and $n$ = {positives}. The "
            f"interval is {' to '.join(map(number, interval(positives)))}."
        )

    data = {"aucs": {"A": a.tolist(), "B": b.tolist()}, "found": found, "positives": positives}
    return Problem("judging", statement, data, parts, solution)


def _draw_columns(stream: Stream) -> tuple[Any, ...]:
    values = stream.choice(range(1, 60), stream.integers(6, 10), replace=False)
    return stream.permutation([*values[2:], None, None]), stream.permutation([*values[:2], None])


def _draw_categories(stream: Stream) -> tuple[Any, ...]:
    categories = stream.permutation([*"abc", *stream.choice(list("abc"), 7)])
    return list(map(str, categories)), stream.integers(0, 2, 10).tolist(), list("cdab")


FUNCTIONS = [
    Function(
        "fill_and_scale", _standardised, marks=2, inputs=_draw_columns, trials=3,
        banned=["sklearn.preprocessing", "sklearn.impute"],
        examples=[([80, 110, None, 120, 200], [145, None]), ([7, 0, None, 2], [None, 0, 9])],
        mistakes=[
            Mistake("mean for median", MEAN_FILLED, partial(_standardised, slip="mean")),
            Mistake("scaled before filling", NOT_FILLED, partial(_standardised, slip="unfilled")),
            Mistake("n - 1", ONE_FEWER, partial(_standardised, slip="n - 1")),
            Mistake("fitted on the new rows", "That takes the mean and σ from the new rows. Learn "
                    "them from the training rows.", partial(_standardised, slip="refitted")),
        ],
        hints=["Learn three numbers from `train`: the median, and then the mean and σ.",
               "Test for a missing value with `is None`, because 0 is a real value."],
    ),
    Function(
        "target_encode", _encoded, marks=2, inputs=_draw_categories, trials=3,
        banned=["sklearn.preprocessing"],
        examples=[(list("aaab"), [1, 0, 1, 1], list("ba")),
                  (list("abbbc"), [1, 0, 1, 0, 0], list("zcbb"))],
        mistakes=[
            Mistake("unseen is 0", "An unseen category gets 0, which says that it is safe. Give it "
                    "the share of all the training rows.", partial(_encoded, slip="zero")),
            Mistake("mean of shares", "An unseen category gets the mean of the categories' shares. "
                    "Count rows, and not categories.", partial(_encoded, slip="mean of shares")),
            Mistake("counts for shares", "That counts the positive rows. Divide by the category's "
                    "rows.", partial(_encoded, slip="counts")),
        ],
        hints="For each new category, list the classes of the training rows that have it.",
    ),
]  # fmt: skip


def _pipeline(indicators: bool = True) -> Any:
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    fill = SimpleImputer(strategy="median", add_indicator=indicators)
    numbers, words = make_pipeline(fill, StandardScaler()), OneHotEncoder(handle_unknown="ignore")
    prepare = make_column_transformer((numbers, NUMERIC), (words, CATEGORICAL))
    return make_pipeline(prepare, LogisticRegression())


def _experiments(seed: int) -> list[Experiment]:
    split = cache(partial(split_births, seed))

    def holes(table: pd.DataFrame) -> dict[Any, int]:
        return {name: count for name, count in table.isna().sum().items() if count}

    def gains(indicators: bool = True) -> list[float]:
        from sklearn.model_selection import StratifiedKFold, cross_val_score

        X, _, y, _ = split()
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        aucs = partial(cross_val_score, y=y, cv=folds, scoring="roc_auc")
        return list(aucs(_pipeline(indicators), X) - aucs(_pipeline()[-1], X[["weeks"]]))

    def interval(ends: tuple[float, float] = (2.5, 97.5), method: str = "predict_proba") -> Any:
        X, X_test, y, y_test = split()
        scores = np.c_[getattr(_pipeline().fit(X, y), method)(X_test)][:, -1]
        samples = np.random.RandomState(0).choice(len(scores), size=(200, len(scores)))
        actual = y_test.to_numpy()
        return np.percentile([roc_auc(actual[rows], scores[rows]) for rows in samples], ends)

    return [
        Experiment(
            "holes", lambda: holes(split()[0]), marks=1,
            mistakes=[Mistake("all the rows", "That counts the test rows too. They are locked "
                              "away.", lambda: holes(_births()))],
            hints="`isna()` marks each missing value, and `sum()` counts the marks in each column.",
        ),
        Experiment(
            "fold_gains", gains, marks=1,
            mistakes=[Mistake("no indicators", "The imputer adds no missing indicators.",
                              partial(gains, False))],
            hints='Give `cross_val_score` both `cv=folds` and `scoring="roc_auc"`.',
        ),
        Experiment(
            "auc_interval", interval, marks=1, tolerance=Tolerance(0.005),
            mistakes=[
                Mistake("classes for scores", "That is the AUC of the predicted classes. Use the "
                        "probabilities.", partial(interval, method="predict")),
                Mistake("90% interval", "That cuts 5% from each end. Cut 2.5%.",
                        partial(interval, (5, 95))),
            ],
            hints="A sample holds positions, so turn `y_test` into an array with `to_numpy()`.",
        ),
    ]  # fmt: skip


SCRIPT = """\
columns = {}
old = X_train[columns]
new = X_test[X_test["visits"].isna() | X_test["gained"].isna()]
new = new[columns].sample(6, random_state={seed}).fillna({})
old = old.fillna(old.median())
scaler = StandardScaler()
classifier = LogisticRegression().fit(scaler.fit_transform(old), y_train.map({{1: "low", 0: "ok"}}))
mended = classifier.predict_proba(scaler.{}(new))[:, {}]"""
VERSIONS = [
    ('["weeks", "visits", "gained", "mage"]', '["weeks", "visits", "gained", "weight", "mage"]'),
    ("0", "old.median()"),
    ("fit_transform", "transform"),
    ("0", "1"),
]
PLANS = ("0000", "0011", "0101", "1010", "1100", "1111")


def _sealed(X: pd.DataFrame, y: "pd.Series[int]") -> list[Sealed]:
    probability = forms.number(0, 1)
    return [
        Sealed(
            "mended", marks=2, form=forms.list_of(probability, 6),
            hints="Print what each line makes. Is a new row treated exactly as a training row was?",
        ),
        Sealed(
            "leaky_table", marks=2,
            form=forms.table({"category": forms.number(), "class": forms.one_of(0, 1)}, 300, 1000),
            hints=["How does the size of a category change the leak?",
                   "The categories need not all have the same size."],
        ),
        Sealed(
            "risk", marks=2, form=forms.each_row(probability), calls=[(X[:700], y[:700], X[700:])],
            hints="Begin as the lesson did: the types, the extremes, and the moment of prediction.",
        ),
    ]  # fmt: skip


WRITTEN = [
    Written(
        "your_report", marks=2,
        rubric=[
            "Says from the student's own plot whether the pipeline beats the baseline, and why.",
            "Gives the test AUC's interval, and explains its width by the few positive test rows.",
        ],
    ),
    Written(
        "earlier_moment", marks=1,
        rubric=["Names the columns that are not yet known, and says why a pipeline cannot help."],
    ),
]  # fmt: skip
