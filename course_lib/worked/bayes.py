"""Naive Bayes by hand: priors, frequency tables and bell curves, then the product for one row."""

import math
from collections.abc import Iterable

import numpy as np

from course_lib.bayes import MultinomialNaiveBayes, NaiveBayes
from course_lib.bayes.likelihoods import FrequencyTable
from course_lib.bayes.naive import BayesClassifier, Factor, Product
from course_lib.encoding import Table
from course_lib.errors import CourseError, listed
from course_lib.worked import Solution, explain
from course_lib.worked.digits import exponential, significant
from course_lib.worked.linear import verdict
from course_lib.worked.text import Markdown, frac, md, number, plural, tex, trimmed

MOST_VALUES = 30
"""A longer frequency table shows its commonest values."""

MOST_FACTORS = 8
"""A longer product is worked as a sum of logarithms."""

_SKIPPED = {
    "missing": "it is missing",
    "unseen": "no training row has it",
    "constant": "it never varies in the training rows",
}


@explain.register
def _(model: NaiveBayes, row: Table = None, *, attribute: str | None = None) -> Solution:
    if row is not None and attribute is not None:
        raise CourseError("Give a row to explain a prediction, or one attribute, not both.")
    if row is not None:
        return _prediction(model, model.product(row))
    if attribute is not None:
        return _attribute(Solution(), model, model.schema_.index(attribute))
    solution = _priors(model)
    if model.tables_:
        _say_smoothing(solution, model.alpha, "rows of the class", "values of the attribute")
        _say_binary(solution, model)
    for j in range(model.n_features_in_):
        _attribute(solution, model, j)
    return solution


@explain.register
def _(model: MultinomialNaiveBayes, row: Table = None) -> Solution:
    if row is not None:
        return _prediction(model, model.product(row))
    solution = _priors(model)
    _say_smoothing(solution, model.alpha, "words in the class", "different words")
    solution.step("Words").say(f"The vocabulary has {plural(len(model.words_), 'word')}.")
    return _frequencies(solution, model, "Word", model.words_, model.table_)


def _priors(model: BayesClassifier) -> Solution:
    solution = Solution(f"Naive Bayes for {md(model.training_.target)}").step("Priors")
    n = model.class_count_.sum()
    for label, count, prior in zip(
        model.classes_, model.class_count_, model.class_prior_, strict=True
    ):
        solution.formula(f"P({tex(label)}) = {frac(count, n)} = {number(prior)}")
    return solution


def _say_smoothing(solution: Solution, alpha: float, total: str, values: str) -> None:
    top, bottom = r"\text{count}", tex(total)
    if alpha:
        top, bottom = top + r" + \alpha", bottom + r" + \alpha \times " + tex(values)
    smoothing = rf"Laplace smoothing adds $\alpha = {alpha:g}$ to every count."
    solution.step("Likelihoods").say(
        smoothing if alpha else r"There is no smoothing: $\alpha = 0$."
    )
    solution.formula(rf"P(\text{{value}} \mid \text{{class}}) = {frac(top, bottom)}")


def _say_binary(solution: Solution, model: NaiveBayes) -> None:
    if names := [md(model.schema_.names[j]) for j in model.binary_]:
        solution.say(
            f"A numeric column with only two values is counted like any other pair of categories: "
            f"here, {listed(names)}. (`count_binary=False` gives bell curves.)"
        )


def _attribute(solution: Solution, model: NaiveBayes, j: int) -> Solution:
    attribute = model.schema_.attributes[j]
    solution.step(md(attribute.name))
    if attribute.categories is None:
        _bell_curves(solution, model, int(np.searchsorted(model.numeric_, j)))
    else:
        _frequencies(solution, model, attribute.name, list(attribute.categories), model.tables_[j])
    if missing := int(np.isnan(model.training_.X[:, j]).sum()):
        solution.say(f"Left out: {plural(missing, 'row')} with a missing value here.")
    return solution


def _frequencies(
    solution: Solution, model: BayesClassifier, name: str, values: list[str], table: FrequencyTable
) -> Solution:
    shown = np.arange(len(values))
    if len(values) > MOST_VALUES:
        shown = np.argsort(-table.counts.sum(axis=0), kind="stable")[:MOST_VALUES]
        solution.say(f"Here are the {MOST_VALUES} commonest; the totals are over all of them.")
    given = [Markdown(rf"$P(\text{{value}} \mid {tex(label)})$") for label in model.classes_]
    rows = [
        [
            values[v],
            *map(trimmed, table.counts[:, v]),
            *map(_fraction, table.numerators[:, v], table.denominators),
        ]
        for v in shown
    ]
    totals = [Markdown("**total**"), *map(trimmed, table.counts.sum(axis=1)), *[""] * len(given)]
    solution.table([name, *model.classes_, *given], [*rows, totals])
    for label in model.classes_[~table.counts.any(axis=1)]:
        solution.say(f"Nothing was counted for {md(label)}, so every value is equally likely.")
    return solution


def _bell_curves(solution: Solution, model: NaiveBayes, column: int) -> None:
    curves = model.gaussians_
    if not curves.varies[column]:
        solution.say("This column never varies, so it says nothing and is skipped.")
        return
    numbers = (curves.counts, curves.means, curves.squares, curves.variances)
    header = ["$n$", r"Mean $\mu$", r"$\sum (x - \mu)^2$", r"Variance $\sigma^2$"]
    solution.table(
        ["Class", *map(Markdown, header)],
        (
            [label, *(significant(each[c, column], 5) for each in numbers)]
            for c, label in enumerate(model.classes_)
        ),
    )
    solution.say(_divisor(model))
    for c, label in enumerate(model.classes_):
        if not curves.counts[c, column]:
            solution.say(f"{md(label)} has no values here, so it takes the whole column's curve.")
    _say_widened(solution, model, column)


def _say_widened(solution: Solution, model: NaiveBayes, column: int) -> None:
    curves, name = model.gaussians_, model.schema_.names[model.numeric_[column]]
    for c in np.flatnonzero(curves.widened[:, column]):
        rows, variance = curves.counts[c, column] + 1, curves.variances[c, column]
        whole, assumed = (significant(v, 5, True) for v in (variance * rows, variance))
        solution.say(
            f"{md(model.classes_[c])} has no spread in {md(name)}, and a bell curve cannot have "
            "variance 0. So we **assume** the whole column's variance over $n + 1$: "
            f"${frac(whole, trimmed(rows))} = {assumed}$."
        )


def _divisor(model: NaiveBayes) -> str:
    divisor = "$n - 1$" if model.ddof else "$n$ (`ddof=1` gives $n - 1$)"
    extra = f"; {model.var_smoothing:g} of the largest column variance is added"
    return f"The variance divides by {divisor}{extra if model.var_smoothing else ''}."


def _prediction(model: BayesClassifier, product: Product) -> Solution:
    used = [factor for factor in product.factors if not factor.skipped]
    solution = Solution().step("Prior times likelihoods")
    if isinstance(model, NaiveBayes):
        if any(factor.skipped == "unseen" for factor in product.factors):
            _say_binary(solution, model)
        _say_densities(solution, model, [factor for factor in used if factor.numerators is None])
    if len(used) > MOST_FACTORS:
        _say_logarithms(solution, model, used, product)
    else:
        if used:
            solution.say(f"The evidence, in order: {'; '.join(_label(model, f) for f in used)}.")
        solution.formula(*product_lines(model, product))
    if skipped := [factor for factor in product.factors if factor.skipped]:
        solution.bullets(f"Skip {_label(model, f)}: {_SKIPPED[str(f.skipped)]}." for f in skipped)

    solution.step("Divide by the total")
    if np.isnan(product.posteriors).any():
        solution.say(
            "Every class has a zero count, so each probability is 0/0: **undefined**. Smoothing, "
            "with `alpha` above 0, mends this."
        )
    else:
        total = exponential(np.logaddexp.reduce(product.log_scores), formula=True)
        solution.formula(
            *(
                rf"P({tex(label)} \mid \text{{evidence}}) = "
                f"{frac(exponential(log, formula=True), total)} = {number(p, 4)}"
                for label, log, p in zip(
                    model.classes_, product.log_scores, product.posteriors, strict=True
                )
            )
        )
        for label in model.classes_[np.isinf(product.log_scores)]:
            solution.say(f"A zero count rules out {md(label)}, whatever the rest says.")
    return solution.say(verdict(list(model.classes_), product.log_scores))


def product_lines(model: BayesClassifier, product: Product) -> Iterable[str]:
    """A formula for each class: its prior, times the factors, equals its score."""
    for c, label in enumerate(model.classes_):
        terms = [frac(model.class_count_[c], model.class_count_.sum())]
        terms += [_term(factor, c) for factor in product.factors if not factor.skipped]
        score = exponential(product.log_scores[c], formula=True)
        yield rf"{tex(label)}: \quad " + r" \times ".join(terms) + f" = {score}"


def _term(factor: Factor, c: int) -> str:
    if factor.numerators is None or factor.denominators is None:
        text = exponential(factor.log_likelihoods[c], formula=True)
        return f"({text})" if "times" in text else text
    fraction = frac(_count(factor.numerators[c]), _count(factor.denominators[c]))
    return fraction if factor.power == 1 else rf"\left({fraction}\right)^{{{factor.power:g}}}"


def _say_densities(solution: Solution, model: NaiveBayes, factors: list[Factor]) -> None:
    if not factors:
        return
    solution.say(f"For a number, take the height of the class's bell curve. {_divisor(model)}")
    solution.formula(r"f(x) = \frac{1}{\sqrt{2 \pi \sigma^2}} \, e^{-(x - \mu)^2 / (2 \sigma^2)}")
    curves, rows = model.gaussians_, []
    columns = np.searchsorted(model.numeric_, [model.schema_.index(f.name) for f in factors])
    for factor, j in zip(factors, columns, strict=True):
        for c, label in enumerate(model.classes_):
            shape = (significant(each[c, j], 5) for each in (curves.means, curves.variances))
            height = exponential(factor.log_likelihoods[c])
            rows.append([factor.name, factor.value, label, *shape, height])
    symbols = map(Markdown, [r"$\mu$", r"$\sigma^2$", "$f(x)$"])
    solution.table(["Attribute", Markdown("$x$"), "Class", *symbols], rows)
    for j in columns:
        _say_widened(solution, model, j)


def _say_logarithms(
    solution: Solution, model: BayesClassifier, used: list[Factor], product: Product
) -> None:
    solution.say("The product is long, so add the logarithms of its factors.")
    header = [title for label in model.classes_ for title in (label, "ln")]
    n = model.class_count_.sum()
    priors = zip(model.class_count_, model.class_prior_, strict=True)
    rows = [["prior", *(x for k, p in priors for x in (_fraction(k, n), number(math.log(p))))]]
    for factor in used:
        logs = enumerate(factor.log_likelihoods)
        cells = (x for c, log in logs for x in (Markdown(f"${_term(factor, c)}$"), number(log)))
        rows.append([Markdown(_label(model, factor)), *cells])
    scores = (x for log in product.log_scores for x in (exponential(log), number(log)))
    solution.table(["Factor", *header], [*rows, [Markdown("**score**"), *scores]])


def _label(model: BayesClassifier, factor: Factor) -> str:
    if isinstance(model, MultinomialNaiveBayes):
        return f"“{md(factor.name)}”" + (f" × {factor.value:g}" if factor.value != 1 else "")
    if factor.value is None:
        return md(factor.name)
    value = f"{factor.value:.10g}" if isinstance(factor.value, float) else factor.value
    return f"{md(factor.name)} = {md(value)}"


def _fraction(top: float, bottom: float) -> str:
    return f"{_count(top, formula=False)}/{_count(bottom, formula=False)}"


def _count(value: float, formula: bool = True) -> str:
    return significant(value, 8, formula)
