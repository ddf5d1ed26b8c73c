"""Lesson 03: the gradient, a numerical check of it, and two ways downhill."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.catalogue.inputs import Array, cost_inputs, distinct, numbers
from autograder.catalogue.lesson02 import TWELVE
from autograder.exercise import Exercise, Made
from helpers.checks.optimisation import hills, hills_gradient, landing
from helpers.regression import with_ones

Surface = Callable[[Array], Any]


def _gradient(theta: Array, X: Array, y: Array, lam: float, weights: slice = np.s_[1:]) -> Array:
    slopes = X.T @ (X @ theta - y)
    slopes[weights] += lam * theta[weights]
    return slopes / len(y)


gradient = Exercise(
    "gradient",
    [lambda theta, X, y, lam: _gradient(theta, X, y, lam)],
    inputs=cost_inputs,
    returns={"gradient": "vector"},
)
gradient.mistake(
    "penalty-missing",
    "there is no penalty term, so descent would ignore λ. If you wrote one, check that it is "
    "added, and that θ is flat: when θ is a row, its entry 0 is all of it.",
    lambda theta, X, y, lam: _gradient(theta, X, y, 0),
)
gradient.mistake(
    "intercept-penalised",
    "θ₀ has a penalty term. The cost does not penalise the intercept, so this is the slope of a "
    "different cost.",
    lambda theta, X, y, lam: _gradient(theta, X, y, lam, np.s_[:]),
)
gradient.mistake(
    "only-first-weight-penalised",
    "only θ₁ has a penalty term. That is right for a line, but with more features every weight "
    "after θ₀ needs one.",
    lambda theta, X, y, lam: _gradient(theta, X, y, lam, np.s_[1:2]),
)
gradient.mistake(
    "penalty-scale",
    "the penalty term has the wrong factor. The 2 from the square cancels the 2 in λ/2m, and the "
    "m stays.",
    lambda theta, X, y, lam: _gradient(theta, X, y, lam / 2),
    lambda theta, X, y, lam: _gradient(theta, X, y, lam * 2),
    lambda theta, X, y, lam: _gradient(theta, X, y, lam * len(y)),
    lambda theta, X, y, lam: _gradient(theta, X, y, 1),
)
gradient.mistake(
    "penalty-summed",
    "the weights are added together in the penalty term. Each slope gets its own weight only.",
    lambda theta, X, y, lam: (
        _gradient(theta, X, y, 0) + lam / len(y) * theta[1:].sum() * (np.arange(len(theta)) > 0)
    ),
    lambda theta, X, y, lam: _gradient(theta, X, y, 0) + lam / len(y) * theta[1:].sum(),
)
gradient.mistake(
    "sign-flipped",
    "a term has the wrong sign, so descent would climb. The miss is prediction minus target, and "
    "the penalty term is added.",
    lambda theta, X, y, lam: -_gradient(theta, X, y, lam),
    lambda theta, X, y, lam: -_gradient(theta, X, y, -lam),
    lambda theta, X, y, lam: _gradient(theta, X, y, -lam),
)
gradient.mistake(
    "half-kept",
    "the ½ from the cost is still there. Differentiating the square brings down a 2 that "
    "cancels it.",
    lambda theta, X, y, lam: _gradient(theta, X, y, lam) / 2,
    lambda theta, X, y, lam: _gradient(theta, X, y, 2 * lam) / 2,
)
gradient.mistake(
    "mean-missing",
    "the sum over examples is not divided by m, so the slopes are m times too steep.",
    lambda theta, X, y, lam: _gradient(theta, X, y, lam) * len(y),
    lambda theta, X, y, lam: _gradient(theta, X, y, lam / len(y)) * len(y),
)
gradient.mistake(
    "column-minus-flat",
    "a column of shape (m, 1) met a flat array of shape (m,), and NumPy made a table of every "
    "prediction minus every target. Keep both flat.",
    lambda theta, X, y, lam: (
        X.T @ (X @ theta - y[:, None]) / len(y) + lam / len(y) * np.r_[0, theta[1:]][:, None]
    ),
)
gradient.mistake(
    "global-m", TWELVE, lambda theta, X, y, lam: _gradient(theta, X, y, lam) * len(y) / 12
)


def _rises(f: Surface, theta: Array, up: float, down: float) -> Array:
    return np.array([f(theta + up * axis) - f(theta - down * axis) for axis in np.eye(len(theta))])


def _nudges_pile_up(f: Surface, theta: Array, eps: float) -> Array:
    nudges = eps * np.tri(len(theta))
    return np.array([f(theta + nudge) - f(theta - nudge) for nudge in nudges]) / (2 * eps)


numerical_gradient = Exercise(
    "numerical_gradient",
    [lambda f, theta, eps: _rises(f, theta, eps, eps) / (2 * eps)],
    inputs=lambda rng: [
        (Made(hills, distinct(rng, n)), distinct(rng, n), eps)
        for n, eps in [(3, 0.1), (2, 0.01), (4, 0.25)]
    ],
    returns={"slopes": "vector"},
)
numerical_gradient.mistake(
    "one-sided",
    "θ is nudged to one side only. That estimate is off by an amount proportional to eps; "
    "nudging both ways cuts it to eps².",
    lambda f, theta, eps: _rises(f, theta, eps, 0) / eps,
    lambda f, theta, eps: _rises(f, theta, 0, eps) / eps,
    lambda f, theta, eps: _rises(f, theta, eps, 0) / (2 * eps),
)
numerical_gradient.mistake(
    "wrong-width",
    "the rise is not divided by the distance between the two points, which is 2·eps. Mind the "
    "brackets: `/ 2 * eps` multiplies by eps.",
    lambda f, theta, eps: _rises(f, theta, eps, eps) / eps,
    lambda f, theta, eps: _rises(f, theta, eps, eps) / 2 * eps,
)
numerical_gradient.mistake(
    "nudged-together",
    "several parameters move at once, so their slopes are mixed. Nudge one, and start again from "
    "the original θ for the next.",
    _nudges_pile_up,
    lambda f, theta, eps: (f(theta + eps) - f(theta - eps)) / (2 * eps),
    lambda f, theta, eps: np.full(len(theta), (f(theta + eps) - f(theta - eps)) / (2 * eps)),
)
numerical_gradient.mistake(
    "same-point-twice",
    "every slope is 0, so f was given the same point twice. After `up = theta` and "
    "`down = theta`, all three names share one array. Each needs its own copy.",
    lambda f, theta, eps: np.zeros(len(theta)),
)
numerical_gradient.mistake(
    "eps-ignored",
    "the size of the nudge is fixed in the code. Use the argument `eps`, so that it can be tuned.",
    lambda f, theta, eps: _rises(f, theta, 1e-4, 1e-4) / 2e-4,
)


def _descend(gradient_of: Surface, theta: Array, step: float, iterations: int) -> Array:
    for _ in range(iterations):
        theta = theta - step * gradient_of(theta)
    return theta


gradient_descent = Exercise(
    "gradient_descent",
    [_descend],
    inputs=lambda rng: [
        (Made(hills_gradient, distinct(rng, n)), distinct(rng, n), step, iterations)
        for n, step, iterations in [(2, 0.1, 2), (3, 0.05, 7), (4, 0.02, 20)]
    ],
    returns={"final θ": "vector"},
)
gradient_descent.mistake(
    "uphill",
    "the steps go uphill. The gradient points to where the cost rises fastest, so move against it.",
    lambda slope, theta, step, count: _descend(slope, theta, -step, count),
)
gradient_descent.mistake(
    "gradient-not-refreshed",
    "every step uses the gradient at the starting point. The slope changes as θ moves, so ask "
    "for it again each time.",
    lambda slope, theta, step, count: theta - count * step * slope(theta),
)
gradient_descent.mistake(
    "one-step",
    "only one step is taken. Check that `return` comes after the loop, and that each step starts "
    "where the last one ended.",
    lambda slope, theta, step, count: _descend(slope, theta, step, 1),
)
gradient_descent.mistake(
    "step-count",
    "the number of steps is off by one. `range(n)` runs n times; `range(1, n)` runs n − 1.",
    lambda slope, theta, step, count: _descend(slope, theta, step, count - 1),
    lambda slope, theta, step, count: _descend(slope, theta, step, count + 1),
)
gradient_descent.mistake(
    "step-size-unused",
    "the gradient is not multiplied by `step`, so nothing stops θ from leaping over the valley.",
    lambda slope, theta, step, count: _descend(slope, theta, 1, count),
)


def _train_inputs(rng: Generator) -> list[tuple[Array, Array, float]]:
    """Correlated features make a long valley, where a few hundred plain steps are not enough."""
    inputs = []
    for m, lam in [(7, 0.0), (9, float(rng.integers(20, 30))), (12, float(rng.integers(50, 70)))]:
        X = with_ones((numbers(rng, m, 1) + numbers(rng, m, 3) / 3).round(1))
        inputs.append((X, (X @ distinct(rng, 4) + 5 + numbers(rng, m) / 2).round(1), lam))
    return inputs


def _minimum(X: Array, y: Array, lam: float, first_penalised: int = 1) -> Array:
    prices = lam * (np.arange(X.shape[1]) >= first_penalised)
    return np.linalg.solve(X.T @ X + np.diag(prices), X.T @ y)


def _short_of_minimum(X: Array, y: Array, lam: float, stalls: bool) -> Array:
    """Where real optimisers stall depends on their version; any point part-way will do."""
    return _minimum(X, y, lam) * (0.7 if stalls else 1)


train = Exercise(
    "train",
    [lambda X, y, lam: _minimum(X, y, lam)],
    inputs=_train_inputs,
    returns={"θ": "vector"},
    same_job=["regression.fit", "regression.fit_path"],
    properties=landing,
)
train.mistake(
    "lambda-ignored",
    "θ is the best fit for λ = 0, whatever λ is given. Pass `lam` on to both the cost and the "
    "gradient.",
    lambda X, y, lam: _minimum(X, y, 0),
)
train.mistake(
    "lambda-fixed",
    "θ is the best fit for some other λ than the one given. Use the argument `lam`, not a fixed "
    "number or a variable from the notebook.",
    lambda X, y, lam: _minimum(X, y, 3),
)
train.mistake(
    "gradient-without-lambda",
    "θ is right at λ = 0 but misses the minimum for a larger λ. The cost and the gradient given "
    "to the optimiser disagree about the penalty, as when one of them is called with λ = 0.",
    lambda X, y, lam: _short_of_minimum(X, y, lam, stalls=lam > 0),
    lambda X, y, lam: _short_of_minimum(X, y, lam, True) if lam > 40 else _minimum(X, y, 0),
    lambda X, y, lam: _short_of_minimum(X, y, lam, True) if 0 < lam < 40 else _minimum(X, y, 0),
)
train.mistake(
    "stopped-early",
    "θ is short of the minimum even with no penalty: the search stopped early, and every error "
    "measured from it would mislead. Let the optimiser run until it converges, and make sure "
    "that `gradient` passes its check.",
    lambda X, y, lam: _short_of_minimum(X, y, lam, stalls=True),
    lambda X, y, lam: _short_of_minimum(X, y, lam, stalls=lam < 40),
    lambda X, y, lam: _short_of_minimum(X, y, lam, stalls=lam == 0),
)
train.mistake(
    "intercept-penalised",
    "θ is the minimum of a cost that penalises θ₀ too, which drags every prediction towards 0.",
    lambda X, y, lam: _minimum(X, y, lam, first_penalised=0),
)
