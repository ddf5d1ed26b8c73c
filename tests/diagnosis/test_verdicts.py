"""The numbers and the verdict, against scikit-learn and against problems with a known answer."""

import numpy as np
import pytest
from diagnosis.diagnosis_cases import NOISE, diagnose, polynomial, quick, remedy, wave
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_breast_cancer, make_circles
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeCV
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score, cross_validate
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

SIX = {"more examples", "fewer features", "more features", "polynomial terms"}
SIX |= {"smaller λ", "larger λ"}
MSE = "neg_mean_squared_error"


@pytest.mark.parametrize(
    ("model", "data", "verdict", "best"),
    [
        (LinearRegression(), wave(), "high bias", {"polynomial terms"}),
        (polynomial(7, Ridge(1e4)), wave(), "high bias", {"smaller λ"}),
        (DecisionTreeRegressor(), wave(300), "high variance", {"larger λ"}),
        (polynomial(20), wave(40), "high variance", {"fewer features", "larger λ"}),
        (LinearRegression(), wave(120, junk=40), "both", SIX - {"smaller λ"}),
        (polynomial(7), wave(300), "good fit", SIX),
        (
            LogisticRegression(),
            make_circles(200, noise=0.05, random_state=0),
            "high bias",
            {"polynomial terms"},
        ),
    ],
)
def test_verdict_and_first_remedy(model, data, verdict, best):
    result = diagnose(model, *data, cv=5)
    assert result.verdict == verdict
    assert result.remedies[0].name in best
    assert sorted(found.name for found in result.remedies) == sorted(SIX)
    assert result.baseline + result.bias + result.variance == pytest.approx(result.validation_error)


def test_regression_errors_are_half_of_scikit_learns():
    X, y = wave(junk=3)
    cv = KFold(4, shuffle=True, random_state=1)
    result = quick(Ridge(), X, y, cv=cv)
    scores = cross_validate(Ridge(), X, y, cv=cv, scoring=MSE, return_train_score=True)
    assert result.training_error == pytest.approx(-scores["train_score"].mean() / 2)
    assert result.curve.validation[-1] == pytest.approx(-scores["test_score"] / 2)
    measured = [found for found in result.remedies if found.measured]
    assert {found.name for found in measured} == SIX - {"more examples", "more features"}
    for found in measured:
        expected = -cross_val_score(found.model, X, y, cv=cv, scoring=MSE).mean() / 2
        assert found.validation_error == pytest.approx(expected)
        assert found.change == pytest.approx(expected - result.validation_error)


def test_classification_error_is_one_minus_accuracy():
    X, y = load_breast_cancer(return_X_y=True)
    model, cv = make_pipeline(StandardScaler(), LogisticRegression()), StratifiedKFold(3)
    result = diagnose(model, X, y, cv=cv)
    assert result.validation_error == pytest.approx(1 - cross_val_score(model, X, y, cv=cv).mean())
    assert result.verdict == "good fit"


def test_estimated_baseline_is_near_the_noise():
    result = diagnose(LinearRegression(), *wave(600))
    assert result.baseline == pytest.approx(NOISE, rel=0.15)
    assert result.baseline_source == "reference models"
    assert "reference models" in str(result)
    assert result.twice_the_data.gain[1] < 0.1  # more data does not cure bias


def test_the_users_baseline_decides():
    strict, lenient = (quick(LinearRegression(), *wave(), baseline=b) for b in (0, 5))
    assert (strict.verdict, lenient.verdict) == ("high bias", "good fit")
    assert (strict.baseline, strict.baseline_source, strict.references) == (0, "user", {})
    assert "which you gave" in str(strict)


def test_twice_the_data_holds_the_exact_answer_for_least_squares():
    def expected(m):  # for 30 normal features and an intercept, with noise of σ = 1
        return (1 + 1 / m) * (m - 2) / (m - 32) / 2

    held = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(120, 30))
        result = quick(LinearRegression(), X, X.sum(axis=1) + rng.normal(size=120), baseline=0.5)
        low, high = result.twice_the_data.gain
        held += low <= 1 - expected(240) / expected(result.curve.sizes[-1]) <= high
        assert result.twice_the_data.gain[1] > 0.2
    assert held >= 7


@pytest.mark.parametrize("baseline", [0, NOISE, 0.3, 5])
@pytest.mark.parametrize("model", [Ridge(), Ridge(30), DecisionTreeRegressor()])
def test_more_data_stops_at_the_users_baseline_and_says_when_it_passes_the_gap(model, baseline):
    result = quick(model, *wave(40, junk=3), baseline=baseline)
    low, high = result.twice_the_data.gain
    floor = min(baseline, result.validation_error)
    past_the_gap = high > max(0, 1 - result.training_error / result.validation_error) + 0.02
    assert ("allows for this sample's luck" in str(result)) == (past_the_gap and not result.wild)
    assert 0 <= low <= high <= 1 - floor / result.validation_error
    drawn = {line.get_label(): line for line in result.figure().axes[0].lines}
    assert min(drawn["twice the data (estimate)"].get_ydata()) >= floor * (1 - 1e-12)


def plane(noise):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 3))
    return X, X.sum(axis=1) + rng.normal(0, noise, 60)


def test_a_good_fit_needs_nothing():
    result = diagnose(LinearRegression(), *plane(0.5))
    assert (result.verdict, result.nothing_to_try) == ("good fit", True)
    assert "Nothing needs trying" in str(result) and "  1. " not in str(result)
    assert result.remedies[0].name != "more examples"
    assert result.figure().axes[1].get_title() == "Nothing needs trying"
    assert "5 folds, repeated 3 times" in str(result)


def test_a_good_fit_names_a_remedy_that_clearly_helps():
    result = quick(Ridge(10), *plane(0.1), baseline=1)
    assert (result.verdict, result.nothing_to_try) == ("good fit", False)
    assert result.remedies[0].name == "smaller λ"
    assert "Even so, smaller λ clearly helped" in str(result)


@pytest.mark.parametrize(("factor", "shift"), [(1e-6, 0), (1e6, 1e8)])
def test_units_of_y_change_nothing(factor, shift):
    X, y = wave(60, junk=1)
    plain, scaled = (diagnose(Ridge(), X, target, cv=3) for target in (y, y * factor + shift))
    assert scaled.verdict == plain.verdict
    assert scaled.baseline / factor**2 == pytest.approx(plain.baseline)
    assert scaled.twice_the_data.gain == pytest.approx(plain.twice_the_data.gain)
    assert [r.name for r in scaled.remedies] == [r.name for r in plain.remedies]


def test_a_perfect_model_is_a_good_fit():
    X, _ = wave(junk=1)
    result = diagnose(LinearRegression(), X, X @ [2, 3], cv=3)
    assert (result.verdict, result.wild, result.doubt) == ("good fit", False, "")
    assert "would probably buy little or nothing" in str(result)


def test_features_that_say_nothing_are_pointed_out():
    X, y = wave(400, junk=2)
    result = diagnose(Ridge(), X, np.random.default_rng(1).permutation(y), cv=5)
    assert "these features may say little about y" in str(result)
    assert result.remedies[0].name == "more features"
    assert "needs trying" not in str(result)


@pytest.mark.parametrize(
    ("model", "larger", "smaller"),
    [
        (Ridge(2), "alpha = 20", "alpha = 0.2"),
        (SVR(C=2), "C = 0.2", "C = 20"),
        (TransformedTargetRegressor(polynomial(2, Ridge(2))), "alpha = 20", "alpha = 0.2"),
        (make_pipeline(StandardScaler(), polynomial(2, Ridge(2))), "alpha = 20", "alpha = 0.2"),
        (HistGradientBoostingRegressor(max_iter=2, l2_regularization=1), "l2_reg", "l2_reg"),
        (GradientBoostingRegressor(n_estimators=3), "min_samples_leaf = 2 in place", "max_depth"),
        (KNeighborsRegressor(10), "n_neighbors = 25 in place of λ", "n_neighbors = 4"),
        (LinearRegression(), "Ridge(alpha=", "λ is already 0"),
        (RidgeCV(), "the model tunes itself", "the model tunes itself"),
        (TransformedTargetRegressor(), "Ridge(alpha=", "λ is already 0"),
        (DecisionTreeRegressor(), "min_samples_leaf = ", "the model has no λ, and min_samples"),
    ],
)
def test_lambda_is_found_and_moved_the_right_way(model, larger, smaller):
    result = quick(model, *wave(), baseline=10)
    assert remedy(result, "larger λ").detail.startswith(larger)
    assert remedy(result, "smaller λ").detail.startswith(smaller)


def test_an_optimiser_that_stops_early_is_reported_and_leaks_no_warning(recwarn):
    X, y = load_breast_cancer(return_X_y=True)
    result = quick(LogisticRegression(max_iter=2), X[:, :5], y)
    assert "stopped before it converged" in str(result)
    assert not recwarn.list


def test_logistic_regression_has_a_lambda_whatever_scikit_learn_calls_it():
    X, y = wave(60, junk=3)
    result = quick(LogisticRegression(), X, y > 0)
    assert remedy(result, "larger λ").measured and remedy(result, "smaller λ").measured
