"""Lesson 12: misses in per cent, and a fit on log scales."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.catalogue.inputs import Array, distinct
from autograder.exercise import Exercise
from helpers.regression import fit, polynomial


def _typical(ratios: Array) -> float:
    return float(100 * np.sqrt(np.mean(ratios**2)))


relative_miss = Exercise(
    "relative_miss",
    [lambda predictions, y: _typical((predictions - y) / y)],
    inputs=lambda rng: [(10 * abs(distinct(rng, m)), 10 * abs(distinct(rng, m))) for m in (3, 6)],
    returns={"typical miss in per cent": "number"},
)
relative_miss.mistake(
    "divided-by-prediction",
    "each miss is divided by the prediction, so a model could shrink its misses by predicting too "
    "high. Divide by the target.",
    lambda h, y: _typical((h - y) / h),
)
relative_miss.mistake(
    "divided-by-mean",
    "every miss is divided by the same number, so the floods still drown out the rest. Each miss "
    "is a share of its own target.",
    lambda h, y: _typical((h - y) / y.mean()),
    lambda h, y: _typical(h - y),
)
relative_miss.mistake(
    "fraction-not-per-cent",
    "the result is a fraction, so a miss of 5% would read as 0.05%. Give it in per cent.",
    lambda h, y: _typical((h - y) / y) / 100,
)
relative_miss.mistake(
    "root-missing",
    "the square root is missing, so the result is not a percentage of anything.",
    lambda h, y: _typical((h - y) / y) ** 2 / 100,
    lambda h, y: _typical((h - y) / y) ** 2,
)
relative_miss.mistake(
    "half-kept",
    "there is a ½ under the root. It belongs to the error; a typical miss has none.",
    lambda h, y: _typical((h - y) / y) / np.sqrt(2),
)
relative_miss.mistake(
    "mean-missing",
    "the squares are added up but not averaged, so the result grows with the number of examples.",
    lambda h, y: _typical((h - y) / y) * np.sqrt(len(y)),
)
relative_miss.mistake(
    "not-squared",
    "this is the plain mean of the shares. Square them, take the mean, and only then the root, so "
    "that large misses count most.",
    lambda h, y: 100 * np.mean(abs(h - y) / y),
    lambda h, y: 100 * np.mean((h - y) / y),
)

Transform = Callable[[Array], Array]


def _predict(
    x: Array,
    y: Array,
    x_new: Array,
    degree: int,
    *,
    across: Transform = np.log,
    across_new: Transform = np.log,
    up: Transform = np.log,
    back: Transform = np.exp,
    own_scale: bool = False,
) -> Array:
    """The prediction; each keyword is a way to get it wrong."""
    design = polynomial(across(x), degree)
    theta = fit(design(across(x)), up(y), 0)
    new = across_new(x_new)
    return back((polynomial(new, degree) if own_scale else design)(new) @ theta)


def _gaugings(rng: Generator) -> list[tuple[Any, ...]]:
    inputs = []
    for m, degree in [(4, 1), (9, 2)]:
        x = 1 + abs(distinct(rng, m + 3))
        y = (rng.uniform(2, 5) * x ** rng.uniform(1.5, 2.5) * rng.uniform(0.9, 1.1, m + 3)).round(1)
        inputs.append((x[:m].round(1), y[:m], x[m:].round(1), degree))
    return inputs


predict_with_logs = Exercise(
    "predict_with_logs",
    [lambda x, y, x_new, degree: _predict(x, y, x_new, degree)],
    inputs=_gaugings,
    returns={"predictions": "vector"},
    tolerance=1e-3,
)
predict_with_logs.mistake(
    "still-in-logs",
    "the results are the logs of the flows. Errors on that scale look tiny, and cannot be compared "
    "with another model's. Undo the log before you return them.",
    partial(_predict, back=np.array),
    partial(_predict, up=np.log10, back=np.array),
)
predict_with_logs.mistake(
    "bases-mixed",
    "the log is taken in one base and undone in another, so the flows come back the wrong size.",
    partial(_predict, up=np.log10),
    partial(_predict, back=lambda values: 10**values),
)
predict_with_logs.mistake(
    "new-inputs-not-logged",
    "the model is fitted to log x, and then given plain x_new. New inputs must go through every "
    "step that the training inputs did.",
    partial(_predict, across_new=np.array),
)
predict_with_logs.mistake(
    "one-side-logged",
    "the log is taken of x or of y, but not both. A power law is a straight line only when both "
    "are on log scales.",
    partial(_predict, across=np.array, across_new=np.array),
    partial(_predict, up=np.array, back=np.array),
)
predict_with_logs.mistake(
    "own-statistics",
    "the new inputs are scaled by their own mean and σ, so θ meets features that it was not "
    "fitted for. Use the training inputs' design function for both.",
    partial(_predict, own_scale=True),
)
predict_with_logs.mistake(
    "degree-ignored",
    "the fit is always a straight line in the logs. Use the argument `degree`.",
    lambda x, y, x_new, degree: _predict(x, y, x_new, 1),
)
