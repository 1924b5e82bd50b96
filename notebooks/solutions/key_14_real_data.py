"""The key of lab 14. Keep it from students."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

from course_lib.evaluation import roc_auc
from course_lib.labs.definitions._scripts import judge_mending
from course_lib.labs.definitions.lab_14_real_data import MEANINGS, split_births

FAULTS = [
    ('"weight", ', "", "The baby's weight is known only after the birth."),
    ("fillna(0)", "fillna(old.median())", "New rows need the training rows' medians, and not 0."),
    ("fit_transform(new)", "transform(new)", "The scaler must not be fitted again on new rows."),
    ("[:, 1]", "[:, 0]", "The classes are sorted, so the probability of 'low' is in column 0."),
]
LEAST_AUC, TOO_GOOD = 0.72, 0.95


def variables(data):
    X_train, X_test, y_train, _ = split_births(data.seed)
    tools = {"LogisticRegression": LogisticRegression, "StandardScaler": StandardScaler}
    return tools | {"X_train": X_train, "X_test": X_test, "y_train": y_train}


def mended(answer, data):
    return judge_mending(answer, data.script, FAULTS, variables(data), within=0.0001)


def _folds(y, n):
    return list(StratifiedKFold(n, shuffle=True, random_state=14).split(y, y))


def leaky_table(table, data):
    category, y = table["category"], table["class"]
    if not 0.4 <= y.mean() <= 0.6:
        return False, "Each class must have at least 40% of the rows."
    leaky, areas = roc_auc(y, y.groupby(category).transform("mean")), []
    for fit, held in _folds(y, 5):
        shares = y[fit].groupby(category[fit]).mean()
        areas.append(roc_auc(y[held], category[held].map(shares).fillna(y[fit].mean())))
    return abs(leaky - data.leaky_auc) <= 0.005 + 1e-9 and np.mean(areas) <= 0.65, (
        f"The leaky AUC is {leaky:.3f} ({data.leaky_auc} was asked), and the honest one is "
        f"{np.mean(areas):.3f} (at most 0.65). If the category means nothing, the leaky AUC rises "
        "with the share of the rows that are in very small categories."
    )


def risk_calls(data):
    """Each new row comes three times: as it is, with another weight, and with another id."""
    by_meaning = {meaning: field for field, meaning in data.codebook.items()}
    field = {name: by_meaning[meaning] for name, meaning in MEANINGS.items()}
    calls = []
    for fit, held in _folds(data.low, 3):
        new = data.register.iloc[held].astype({field["mage"]: float})
        new.loc[new.index[::50], field["mage"]] = np.nan
        new.loc[new.index[1::50], field["habit"]] = "former smoker"
        copies = [
            new.assign(**{field[name]: new[field[name]].to_numpy()[::-1]})
            for name in ("weight", "id")
        ]
        rows = pd.concat([new, *copies], ignore_index=True)
        calls.append((data.register.iloc[fit], data.low.iloc[fit], rows))
    return calls


def risk(results, data):
    own, other_weight, other_id = np.hstack([result.reshape(3, -1) for result in results])
    rounds = zip(results, _folds(data.low, 3), strict=True)
    auc = np.mean([roc_auc(data.low.to_numpy()[held], p[: len(held)]) for p, (_, held) in rounds])
    if not np.allclose(own, other_weight):
        return False, "Its answer changes with the baby's weight, which is not known in time."
    if auc > TOO_GOOD:
        reason = (
            f"Its AUC is {auc:.3f}, which no model reaches without seeing the new rows' classes."
        )
        return False, reason, "risk seems to learn from more than its arguments."
    reason = f"Its AUC is {auc:.3f}, and {LEAST_AUC} was needed."
    if auc < LEAST_AUC:
        return False, f"{reason} The weeks matter most, and some hold a code for 'unknown'."
    if not np.allclose(own, other_id):
        return (
            0.5,
            f"{reason} But its answer changes with the record's number, which is only a name.",
        )
    return True, reason
