"""The clinic's cases over 200 simulated names. Run this file to print the figures in the docs."""

import unicodedata
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binom
from sklearn.linear_model import Ridge

from autograder.catalogue.lesson11 import FOR_BIAS, FOR_VARIANCE
from autograder.clinic_key import cures_of, diagnosis_of
from helpers.checks.outcomes import _tidy
from helpers.clinic.admissions import LETTERS, cases_for
from helpers.clinic.cases import WEEKS, bare
from helpers.clinic.year import BUDGET
from helpers.explorers.reading import reading

NAMES = [f"Simulated student {n}" for n in range(200)]


def clue(case):
    """The remedy that the lesson's table of clues points at, read by arithmetic."""
    X, y = case.validation_set
    predicted = X @ case.theta
    misses = predicted - y
    if diagnosis_of(case) == "high bias":
        line, bend = (
            1
            - np.var(misses - np.polyval(np.polyfit(predicted, misses, d), predicted))
            / misses.var()
            for d in (1, 2)
        )
        return "smaller λ" if line > 0.4 else "polynomial terms" if bend > 0.4 else "more features"
    if case.learning_curve([20], orders=6)[1, 0] < case.validation:
        return "larger λ"
    sizes = np.abs(case.theta[1:])
    return "fewer features" if np.median(sizes) < 0.15 * sizes.max() else "more examples"


@cache
def wards():
    """For each name and letter, what was measured. Errors are in baselines."""
    return [
        {
            letter: {
                "errors": (case.training / case.baseline, case.validation / case.baseline),
                "after": {r: case.after(r).validation / case.baseline for r in WEEKS},
                "verdict": diagnosis_of(case),
                "cures": cures_of(case),
                "clue": clue(case),
            }
            for letter, case in cases_for(name).items()
        }
        for name in NAMES
    ]


def every_case():
    return [case for ward in wards() for case in ward.values()]


def key(ward, letters):
    return tuple(ward[c]["verdict"] if letters == LETTERS else ward[c]["cures"][0] for c in letters)


def weeks_spent(ward, worth_trying):
    """Trying remedies quickest first, until each case is cured."""
    total = 0
    for case in ward.values():
        order = sorted(worth_trying(case), key=WEEKS.get)
        total += sum(WEEKS[r] for r in order[: order.index(case["cures"][0]) + 1])
    return total


def for_its_fault(case):
    return FOR_BIAS if case["verdict"] == "high bias" else FOR_VARIANCE


def test_every_case_has_one_clear_diagnosis():
    for case in every_case():
        training, validation = case["errors"]
        assert reading(training, validation, 1) == case["verdict"]
        if case["verdict"] == "high bias":
            assert training > 4 and validation < 1.35 * training
        else:
            assert training < 1 and validation > 4


def test_every_case_has_one_clear_quickest_cure_and_it_treats_the_fault():
    for case in every_case():
        best = case["cures"][0]
        assert case["after"][best] < 1.6
        rivals = [r for r in WEEKS if r != best and WEEKS[r] <= WEEKS[best]]
        assert all(case["after"][r] > 2.5 for r in rivals)
        assert not any(1.6 <= error <= 2.5 for error in case["after"].values())
        assert set(case["cures"]) <= set(for_its_fault(case))


@pytest.mark.parametrize(
    "letters, chance",
    [*((c, 1 / 6) for c in LETTERS), *((p, 1 / 30) for p in ("AB", "CD", "EF")), (LETTERS, 1 / 20)],
)
def test_no_fixed_answer_beats_chance(letters, chance):
    """Chance is one in the number of possible keys. The bound allows for picking with hindsight."""
    tally = Counter(key(ward, letters) for ward in wards())
    assert max(tally.values()) <= binom.isf(0.01 * chance, len(NAMES), chance)


def test_one_answer_for_every_case_is_right_exactly_as_often_as_a_guess():
    for ward in wards():
        assert sorted(case["cures"][0] for case in ward.values()) == sorted(WEEKS)
        assert Counter(c["verdict"] for c in ward.values()) == {"high bias": 3, "high variance": 3}


def test_the_year_is_enough_with_a_diagnosis_and_not_without():
    for ward in wards():
        assert weeks_spent(ward, lambda case: WEEKS) == 70 > BUDGET
        assert weeks_spent(ward, for_its_fault) == 50 <= BUDGET
        assert weeks_spent(ward, lambda case: case["cures"]) == 41


def test_the_clues_point_at_the_cure():
    assert np.mean([case["clue"] == case["cures"][0] for case in every_case()]) > 0.98


def test_each_remedy_agrees_with_scikit_learn():
    for case in cases_for("Emmy Noether").values():
        raw, n = case.measured, len(case.columns)
        used = raw[:, :n]
        weights = Ridge(alpha=case.lam).fit(used[:60], case.y[:60]).coef_
        changes = {
            "smaller λ": (used, 60, case.lam / 1000),
            "larger λ": (used, 60, case.lam * 1000),
            "fewer features": (used[:, np.argsort(-abs(weights))[: max(1, n // 5)]], 60, case.lam),
            "polynomial terms": (np.c_[used, used**2 / 2**0.5], 60, case.lam),
            "more features": (raw[:, : n + 3], 60, case.lam),
            "more examples": (used, 600, case.lam),
        }
        for remedy, (X, m, lam) in changes.items():
            misses = Ridge(alpha=lam).fit(X[:m], case.y[:m]).predict(X[600:]) - case.y[600:]
            assert case.after(remedy).validation == approx(np.mean(misses**2) / 2, rel=1e-6)


def test_a_name_gives_the_same_cases_in_every_release():
    """If this fails, students who have started would be graded on cases that they never saw."""
    errors = [case.validation for case in cases_for("Grace Hopper").values()]
    assert errors == approx([5.72, 277, 6.6, 7.14, 6.93, 33.7], rel=2e-3)


@pytest.mark.parametrize(
    "name", ["José Núñez-Weiß", "Işık İnce", "Οδυσσέας", "王 小明", "Lambda Li"]
)
def test_a_name_gives_the_same_cases_however_it_is_typed(name):
    forms = [unicodedata.normalize(form, name) for form in ("NFD", "NFKC")]
    forms += [name.upper(), name.lower(), f" {name}\n", name.replace(" ", "\u00a0 "), _tidy(name)]
    assert len({cases_for(form, "A")["A"].validation for form in [name, *forms]}) == 1
    assert cases_for(name + "a", "A")["A"].validation != cases_for(name, "A")["A"].validation


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text())
def test_grading_reads_any_name_as_the_notebook_did(name):
    assert bare(_tidy(name)) == bare(name)


if __name__ == "__main__":
    results = np.array([list(case["after"].values()) for case in every_case()])
    print("worst cure and best failure:", results[results < 2].max(), results[results > 2].min())
    print("clues right:", sum(case["clue"] == case["cures"][0] for case in every_case()))
    for letters in [*LETTERS, "AB", "CD", "EF", LETTERS]:
        print(letters, max(Counter(key(ward, letters) for ward in wards()).values()))
