"""Four stories at the dam in which the recipe misleads. Every error in them is measured."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from helpers.dam import HIGHEST, LOWEST, NOISE, NOISE_FLOOR, true_flow
from helpers.data import Examples
from helpers.regression import error, fit, polynomial


@dataclass(frozen=True)
class Step:
    """What was done, and how the model then fared."""

    story: str
    train: Examples
    val: Examples
    predicted: np.ndarray  # for the validation set
    training: float
    validation: float
    baseline: float = NOISE_FLOOR


def all_traps() -> list[list[Step]]:
    """For each trap: the symptom, what following the recipe gives, and the truth."""
    return [trap(RandomState(11)) for trap in (noise_floor, leak, shift, early_stop)]


def noise_floor(rng: RandomState) -> list[Step]:
    """The meter is worse than its brochure says."""
    train, val = _days(rng, 150, noise=6), _days(rng, 150, noise=6)
    again = true_flow(train.x) + rng.normal(0, 6, len(train.x))
    # Two readings differ by two lots of noise, so this is half of their usual error.
    floor = float(np.mean((train.y - again) ** 2) / 4)
    return [
        _polynomial("A new meter; its brochure promises a baseline of 2.", train, val, 3),
        _polynomial("We add polynomial terms, up to degree 10.", train, val, 10),
        _polynomial(
            f"Reading each flow twice puts the baseline at {floor:.0f}.", train, val, 3, floor
        ),
    ]


def leak(rng: RandomState) -> list[Step]:
    """A feature is made from the target, and arrives too late to be of use."""
    train, val, later = (_days(rng, 150) for _ in range(3))
    design = polynomial(train.x, 3)

    def with_bill(days: Examples, late: bool = False) -> np.ndarray:
        bill = days.y + rng.normal(0, 1, len(days.y))
        return np.c_[design(days.x), np.roll(bill, 1) if late else bill]

    X = with_bill(train)
    theta = fit(X, train.y, 0)
    opening = "We add a feature: each day's water bill."
    launch = "We put it to work. There, the latest bill is yesterday's."
    return [
        _measured(opening, theta, X, train, with_bill(val), val),
        _measured(launch, theta, X, train, with_bill(later, late=True), later),
        _polynomial("The bill is worked out from the flow. We drop it.", train, later, 3),
    ]


def shift(rng: RandomState) -> list[Step]:
    """The training days come from a dry season, and the validation days from a wet one."""
    dry, held_out = _days(rng, 60, high=-15), _days(rng, 150, high=-15)
    more, wet = _days(rng, 600, high=-15), _days(rng, 150, low=5)
    return [
        _polynomial("We train on a summer's readings, and validate in winter.", dry, wet, 1),
        _polynomial("We find ten times as many summer readings.", more, wet, 1),
        _polynomial("We validate the first model on other summer days.", dry, held_out, 1),
    ]


def early_stop(rng: RandomState) -> list[Step]:
    """Gradient descent is stopped long before the minimum."""
    train, val = _days(rng, 150), _days(rng, 150)

    def descend(story: str, degree: int, steps: int) -> Step:
        design = polynomial(train.x, degree)
        X, theta = design(train.x), np.zeros(degree + 1)
        for _ in range(steps):
            theta = theta - 0.01 * X.T @ (X @ theta - train.y) / len(X)
        return _measured(story, theta, X, train, design(val.x), val)

    return [
        descend("We fit degree 3 by 100 steps of gradient descent.", 3, 100),
        descend("We add polynomial terms, up to degree 10.", 10, 100),
        descend("We go back to degree 3, and take 5,000 steps.", 3, 5000),
    ]


def _days(
    rng: RandomState, m: int, low: float = LOWEST, high: float = HIGHEST, noise: float = NOISE
) -> Examples:
    level = rng.uniform(low, high, m)
    return Examples(level, true_flow(level) + rng.normal(0, noise, m))


def _polynomial(
    story: str, train: Examples, val: Examples, degree: int, baseline: float = NOISE_FLOOR
) -> Step:
    design = polynomial(train.x, degree)
    X = design(train.x)
    return _measured(story, fit(X, train.y, 0), X, train, design(val.x), val, baseline)


def _measured(
    story: str,
    theta: np.ndarray,
    X: np.ndarray,
    train: Examples,
    X_val: np.ndarray,
    val: Examples,
    baseline: float = NOISE_FLOOR,
) -> Step:
    errors = error(theta, X, train.y), error(theta, X_val, val.y)
    return Step(story, train, val, X_val @ theta, *errors, baseline)
