"""Lesson 02: the error and the regularised cost."""

import numpy as np

from autograder.catalogue.inputs import Array, cost_inputs, numbers
from autograder.exercise import Exercise

NO_MEAN = (
    "the sum is not divided by m, so it grows with the number of examples, and sets of "
    "different sizes cannot be compared."
)
TABLE = (
    "a column of shape (m, 1) met a flat array of shape (m,). NumPy made an m × m table of every "
    "prediction minus every target, and all of it was summed. Keep both flat."
)
TIMES_M = "the sum is multiplied by m. Python reads `1 / 2 * m` as (1/2)·m: mind the brackets."
TWELVE = (
    "m is taken to be 12, the size of our training set, so any other set gets a wrong result. "
    "Find m from the function's own arguments, not from a variable in the notebook."
)


def _squares(predictions: Array, y: Array) -> float:
    return float(np.sum((predictions - y) ** 2))


def _error(predictions: Array, y: Array) -> float:
    return _squares(predictions, y) / (2 * len(y))


squared_error = Exercise(
    "squared_error",
    [_error],
    inputs=lambda rng: [(numbers(rng, m), numbers(rng, m)) for m in (3, 5, 8)],
    returns={"error": "number"},
    same_job=["regression.error", "regression.cost", "regression.path_errors"],
)
squared_error.mistake(
    "half-missing",
    "the ½ is missing. Every error in this course has it, so yours would be twice theirs.",
    lambda h, y: 2 * _error(h, y),
)
squared_error.mistake(
    "mean-missing",
    NO_MEAN,
    lambda h, y: _squares(h, y) / 2,
    _squares,
)
squared_error.mistake("times-m", TIMES_M, lambda h, y: _squares(h, y) / 2 * len(y))
squared_error.mistake(
    "divided-twice",
    "the sum is divided by m twice. `np.mean` has already done it once.",
    lambda h, y: _error(h, y) / len(y),
)
squared_error.mistake(
    "not-squared",
    "the misses are not squared, so large ones do not count extra and, with signs, they cancel.",
    lambda h, y: np.mean(h - y) / 2,
    lambda h, y: np.mean(y - h) / 2,
    lambda h, y: np.mean(abs(h - y)) / 2,
)
squared_error.mistake(
    "sum-then-square",
    "the misses are added first and squared afterwards, so a miss above cancels a miss below. "
    "Square each one first.",
    lambda h, y: np.sum(h - y) ** 2 / (2 * len(y)),
)
squared_error.mistake(
    "not-summed",
    "there is one value for each example. The error is a single number for the whole set.",
    lambda h, y: (h - y) ** 2 / (2 * len(y)),
    lambda h, y: (h - y) ** 2 / 2,
)
squared_error.mistake(
    "column-minus-flat",
    TABLE,
    lambda h, y: _error(h, y[:, None]),
    lambda h, y: _error(h, y[:, None]) / len(y),
)
squared_error.mistake("global-m", TWELVE, lambda h, y: _squares(h, y) / 24)


def _penalty(weights: Array, y: Array, lam: float) -> float:
    return float(lam * np.sum(weights**2) / (2 * len(y)))


def _cost(theta: Array, X: Array, y: Array, lam: float) -> float:
    return _error(X @ theta, y) + _penalty(theta[1:], y, lam)


cost = Exercise(
    "cost", [_cost], inputs=cost_inputs, returns={"cost": "number"}, same_job=["regression.cost"]
)
cost.mistake(
    "intercept-penalised",
    "the penalty includes θ₀. The intercept only sets the height of the curve, so penalising it "
    "drags every prediction towards 0 without making the model any simpler.",
    lambda theta, X, y, lam: _error(X @ theta, y) + _penalty(theta, y, lam),
)
cost.mistake(
    "penalty-missing",
    "the result does not move with λ: the penalty is never added, so nothing holds the weights "
    "back. If you computed it, check that it reaches the `return`.",
    lambda theta, X, y, lam: _error(X @ theta, y),
)
cost.mistake(
    "only-first-weight-penalised",
    "only θ₁ is penalised. That is right for a line, but with more features every weight after "
    "θ₀ must count.",
    lambda theta, X, y, lam: _error(X @ theta, y) + _penalty(theta[1:2], y, lam),
)
cost.mistake(
    "first-weight-spared",
    "the penalty starts at θ₂, so θ₁ goes free. Python counts from 0: only entry 0 is left out.",
    lambda theta, X, y, lam: _error(X @ theta, y) + _penalty(theta[2:], y, lam),
)
cost.mistake(
    "penalty-scale",
    "the error is right, but the penalty is not divided by 2m, so λ is stronger than it says.",
    lambda theta, X, y, lam: _cost(theta, X, y, 2 * lam),
    lambda theta, X, y, lam: _cost(theta, X, y, len(y) * lam),
    lambda theta, X, y, lam: _cost(theta, X, y, 2 * len(y) * lam),
    lambda theta, X, y, lam: _cost(theta, X, y, len(y) ** 2 * lam),
)
cost.mistake(
    "lambda-unused",
    "the penalty is never multiplied by λ, so its strength cannot be tuned or turned off.",
    lambda theta, X, y, lam: _cost(theta, X, y, 1),
)
cost.mistake(
    "weights-not-squared",
    "the penalty does not square each weight before adding, so it is not the sum of squares. "
    "With signs, a large positive weight would cancel a large negative one.",
    lambda theta, X, y, lam: _error(X @ theta, y) + lam * theta[1:].sum() / (2 * len(y)),
    lambda theta, X, y, lam: _error(X @ theta, y) + lam * theta[1:].sum() ** 2 / (2 * len(y)),
    lambda theta, X, y, lam: _error(X @ theta, y) + lam * abs(theta[1:]).sum() / (2 * len(y)),
)
cost.mistake(
    "half-missing",
    "the error term lacks its ½. The gradient in the next lesson would not match this cost.",
    lambda theta, X, y, lam: 2 * _cost(theta, X, y, lam),
    lambda theta, X, y, lam: 2 * _cost(theta, X, y, lam / 2),
)
cost.mistake(
    "mean-missing",
    NO_MEAN,
    lambda theta, X, y, lam: len(y) * _cost(theta, X, y, lam),
    lambda theta, X, y, lam: len(y) * _cost(theta, X, y, lam / len(y)),
)
cost.mistake("times-m", TIMES_M, lambda theta, X, y, lam: len(y) ** 2 * _cost(theta, X, y, lam))
cost.mistake("column-minus-flat", TABLE, lambda theta, X, y, lam: _cost(theta, X, y[:, None], lam))
cost.mistake(
    "global-m",
    TWELVE,
    lambda theta, X, y, lam: _cost(theta, X, y, lam) * len(y) / 12,
    lambda theta, X, y, lam: _cost(theta, X, y, lam * len(y) / 12),
)
cost.mistake(
    "m-counts-parameters",
    "m is taken from the length of θ or the columns of X. It is the number of examples: the rows.",
    lambda theta, X, y, lam: _cost(theta, X, y, lam) * len(y) / len(theta),
    lambda theta, X, y, lam: _cost(theta, X, y, lam * len(y) / len(theta)),
)
cost.mistake(
    "intercept-dropped",
    "θ₀ is missing from the predictions. It is left out of the penalty only.",
    lambda theta, X, y, lam: _cost(np.r_[0, theta[1:]], X, y, lam),
)
