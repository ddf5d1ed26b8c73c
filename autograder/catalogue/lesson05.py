"""Lesson 05: polynomial features and their scaling. σ may divide by m − 1 or by m."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.catalogue.inputs import Array, distinct, numbers
from autograder.exercise import Exercise, Function
from helpers.regression import with_ones

HELPERS = ["regression.polynomial"]


def _either_sigma(function: Callable[..., Any]) -> list[Function]:
    return [partial(function, ddof=ddof) for ddof in (1, 0)]


def _powers(x: Array, degree: int, first: int = 1) -> Array:
    return x[:, None] ** np.arange(first, degree + 1)


poly_features = Exercise(
    "poly_features",
    [lambda x, degree: _powers(x, degree)],
    inputs=lambda rng: [(distinct(rng, m), degree) for m, degree in [(2, 3), (4, 1), (3, 5)]],
    returns={"features": "array"},
    same_job=HELPERS,
)
poly_features.mistake(
    "power-zero-included",
    "the first column is x⁰, all ones. Its σ is 0, so scaling it gives NaN. Start at x¹; the "
    "ones are added after scaling.",
    partial(_powers, first=0),
    lambda x, degree: _powers(x, degree - 1, first=0),
)
poly_features.mistake(
    "top-power-missing",
    "the highest power is missing. A range stops one short of its end.",
    lambda x, degree: _powers(x, degree - 1),
)
poly_features.mistake(
    "transposed",
    "each power is a row. Rows are examples and columns are features: the shape is (m, degree).",
    lambda x, degree: _powers(x, degree).T,
)
poly_features.mistake(
    "powers-reversed",
    "the powers run from highest to lowest, so θ₁ would not be the weight of x¹.",
    lambda x, degree: _powers(x, degree)[:, ::-1],
)
poly_features.mistake(
    "multiples-not-powers",
    "the columns are x, 2x, 3x… Multiples of x can only ever add up to a line.",
    lambda x, degree: x[:, None] * np.arange(1, degree + 1),
)
poly_features.mistake(
    "same-power",
    "every column holds the highest power. Each needs its own, from 1 up to the degree.",
    lambda x, degree: np.tile(x[:, None] ** degree, degree),
)


def _statistics(X: Array, ddof: int) -> tuple[Array, Array]:
    return X.mean(axis=0), X.std(axis=0, ddof=ddof)


def _scaled(X: Array, mu: Any, sigma: Any) -> tuple[Array, Any, Any]:
    return (X - mu) / sigma, mu, sigma


normalize = Exercise(
    "normalize",
    [lambda X: _scaled(X, *_statistics(X, 1)), lambda X: _scaled(X, *_statistics(X, 0))],
    inputs=lambda rng: [
        (np.column_stack([distinct(rng, m) * 10**j for j in range(n)]).round(1),)
        for m, n in [(3, 2), (6, 3)]
    ],
    returns={"scaled features": "array", "mu": "vector", "sigma": "vector"},
)
normalize.mistake(
    "one-scale-for-all",
    "one mean or σ is taken over the whole table, so the largest column still dwarfs the rest. "
    "Each column needs its own.",
    *_either_sigma(lambda X, ddof: _scaled(X, X.mean(), X.std(ddof=ddof))),
    *_either_sigma(lambda X, ddof: _scaled(X, X.mean(axis=0), X.std(ddof=ddof))),
)
normalize.mistake(
    "scaled-by-row",
    "each row is scaled, which mixes one example's features together. Work down the columns.",
    *_either_sigma(lambda X, ddof: _scaled(X, *(s[:, None] for s in _statistics(X.T, ddof)))),
)
normalize.mistake(
    "variance-for-sigma",
    "the columns are divided by their variance, which is σ², so they still differ in spread.",
    *_either_sigma(lambda X, ddof: _scaled(X, X.mean(axis=0), X.var(axis=0, ddof=ddof))),
)
normalize.mistake(
    "not-centred",
    "the mean is not subtracted before dividing, so the columns are not centred on 0. Mind the "
    "brackets: division binds tighter than subtraction.",
    *_either_sigma(lambda X, ddof: (X / X.std(0, ddof=ddof), *_statistics(X, ddof))),
    *_either_sigma(lambda X, ddof: (X - X.mean(0) / X.std(0, ddof=ddof), *_statistics(X, ddof))),
)
normalize.mistake(
    "statistics-after-scaling",
    "mu or sigma was measured after the columns were changed. They must describe the original "
    "columns, or they cannot be used to scale another set.",
    *_either_sigma(
        lambda X, ddof: (Z := _scaled(X, *_statistics(X, ddof))[0], *_statistics(Z, ddof))
    ),
)
normalize.mistake(
    "sigma-inconsistent",
    "the σ returned is not the σ used: one divides by m, the other by m − 1. Either will do, but "
    "another set would be scaled differently from this one.",
    *_either_sigma(
        lambda X, ddof: (_scaled(X, *_statistics(X, ddof))[0], *_statistics(X, 1 - ddof))
    ),
)
normalize.mistake(
    "results-swapped",
    "mu and sigma are swapped. The order is: scaled features, mu, sigma.",
    *_either_sigma(
        lambda X, ddof: (_scaled(X, *_statistics(X, ddof))[0], *_statistics(X, ddof)[::-1])
    ),
)


def _design(x: Array, like: Array, degree: int, ddof: int) -> Array:
    """The design matrix of `x`, scaled by the statistics of `like`."""
    return with_ones(_scaled(_powers(x, degree), *_statistics(_powers(like, degree), ddof))[0])


def _both(x: Array, x_other: Array, degree: int, ddof: int) -> list[Array]:
    return [_design(x, x, degree, ddof), _design(x_other, x, degree, ddof)]


def _ones_scaled(design: Array, keep: bool) -> Array:
    design[:, 0] = np.nan
    return with_ones(design) if keep else design


poly_design = Exercise(
    "poly_design",
    [
        lambda x, x_other, degree: _both(x, x_other, degree, 1),
        lambda x, x_other, degree: _both(x, x_other, degree, 0),
    ],
    inputs=lambda rng: [
        (distinct(rng, m), numbers(rng, m_other), degree)
        for m, m_other, degree in [(4, 3, 2), (6, 8, 4)]
    ],
    returns={"training design matrix": "array", "other design matrix": "array"},
    same_job=HELPERS,
)
poly_design.mistake(
    "own-statistics",
    "the other set is scaled by its own mean and σ. The same water level then becomes different "
    "numbers in the two sets, and θ is applied to features it was not fitted for. Reuse the "
    "training set's.",
    *_either_sigma(lambda x, z, p, ddof: (_design(x, x, p, ddof), _design(z, z, p, ddof))),
)
poly_design.mistake(
    "pooled-statistics",
    "the mean and σ come from both sets together, so the other set leaks into training. Take "
    "them from the training set alone.",
    *_either_sigma(lambda x, z, p, ddof: [_design(v, np.r_[x, z], p, ddof) for v in (x, z)]),
)
poly_design.mistake(
    "other-not-scaled",
    "the other set is not scaled, so θ would meet numbers far from those it was fitted for.",
    *_either_sigma(lambda x, z, p, ddof: (_design(x, x, p, ddof), with_ones(_powers(z, p)))),
    lambda x, z, p: [with_ones(_powers(v, p)) for v in (x, z)],
)
poly_design.mistake(
    "ones-missing",
    "a column of ones is missing, so the model has no intercept. Both matrices need one.",
    *_either_sigma(lambda x, z, p, ddof: [X[:, 1:] for X in _both(x, z, p, ddof)]),
    *_either_sigma(lambda x, z, p, ddof: (_design(x, x, p, ddof), _design(z, x, p, ddof)[:, 1:])),
)
poly_design.mistake(
    "ones-scaled",
    "a column of ones was scaled. Its σ is 0, so it became NaN. Add the ones last.",
    *_either_sigma(lambda x, z, p, ddof: [_ones_scaled(X, False) for X in _both(x, z, p, ddof)]),
    *_either_sigma(lambda x, z, p, ddof: [_ones_scaled(X, True) for X in _both(x, z, p, ddof)]),
)
poly_design.mistake(
    "scaled-before-powers",
    "x is scaled first and raised to powers afterwards, so the columns still differ in spread "
    "and the penalty treats them unequally. Take the powers first.",
    *_either_sigma(
        lambda x, z, p, ddof: [with_ones(_powers(X[:, 1], p)) for X in _both(x, z, 1, ddof)]
    ),
)
poly_design.mistake(
    "results-swapped",
    "the two matrices are swapped. The training set's comes first.",
    *_either_sigma(lambda x, z, p, ddof: _both(x, z, p, ddof)[::-1]),
)
