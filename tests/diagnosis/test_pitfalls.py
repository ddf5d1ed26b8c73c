"""Where the verdict alone would mislead, the result says more."""

import numpy as np
import pytest
from diagnosis.diagnosis_cases import diagnose, quick, wave
from sklearn.datasets import load_wine, make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, Ridge
from sklearn.model_selection import StratifiedKFold, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor


def test_unscaled_features_are_named_with_what_scaling_buys():
    X, y = load_wine(return_X_y=True)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    result = diagnose(KNeighborsClassifier(), X, y, cv=folds)
    scaled = make_pipeline(StandardScaler(), KNeighborsClassifier())
    assert result.scaled_error == pytest.approx(1 - cross_val_score(scaled, X, y, cv=folds).mean())
    assert "Scale the features first" in str(result)
    assert result.remedies[0].clearly_helps  # not the guess about more features
    assert diagnose(scaled, X, y, cv=folds, baseline=0).scaled_error is None


def test_scaling_is_not_advised_where_it_changes_nothing():
    X, y = wave(junk=1)
    result = quick(DecisionTreeRegressor(max_depth=1), X * [1, 1000], y)
    assert result.verdict == "high bias" and result.scaled_error is None


def test_a_tree_on_a_trend_is_not_promised_anything_from_more_data():
    time = np.arange(300.0)
    y = time / 2 + np.random.default_rng(0).normal(0, 3, 300)
    result = quick(DecisionTreeRegressor(), time, y, cv=TimeSeriesSplit(), baseline=4.5)
    assert result.extrapolates and "has to extrapolate" in str(result)
    assert "would probably" not in str(result)
    assert not any("twice" in line.get_label() for line in result.figure().axes[0].lines)
    line = quick(Ridge(), time, y, cv=TimeSeriesSplit(), baseline=9)
    assert line.verdict == "good fit" and not line.extrapolates
    assert not quick(Ridge(), *wave(), cv=TimeSeriesSplit()).extrapolates


def test_a_harmless_gap_is_explained():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(600, 5))
    y = X[:, 0] + rng.normal(0, 1.5, 600) > 0
    result = quick(RandomForestClassifier(20), X, y, baseline=np.arctan(1.5) / np.pi)
    assert result.verdict == "good fit" and "memorises" in str(result)
    assert "memorises" not in str(quick(LogisticRegression(), X, y, baseline=0.31))


def test_a_model_that_weights_a_rare_class_is_not_simply_condemned():
    X, y = make_classification(600, 8, weights=[0.95], random_state=1)
    result = quick(LogisticRegression(class_weight="balanced"), X, y, baseline=0.03)
    assert result.verdict == "high bias" and "says little about a rare class" in str(result)


def test_a_model_that_tunes_itself_without_a_search():
    X, y = wave(60)
    result = diagnose(LogisticRegressionCV(Cs=2, cv=2), X, y > 0, cv=2)
    assert result.verdict == "high bias"
