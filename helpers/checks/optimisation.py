"""Surfaces to try an optimiser on, and a way to tell where it stopped."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.regression import cost, fit


def hills(heights: np.ndarray) -> Callable[[np.ndarray], float]:
    """A smooth function of θ. Unlike our cost it is not a parabola, so sloppy slopes show."""
    return lambda theta: float(np.sum(theta) ** 2 / 4 + heights @ np.sin(np.ravel(theta)))


def hills_gradient(heights: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """The gradient of `hills(heights)`."""
    return lambda theta: np.sum(theta) / 2 + heights * np.cos(theta)


def landing(parts: dict[str, Any], X: np.ndarray, y: np.ndarray, lam: float) -> dict[str, str]:
    """Where θ is. Solvers stop at slightly different points, so this goes by the cost."""
    return {"where θ is": _landing(parts["θ"], X, y, lam)}


def _landing(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> str:
    def near(target: np.ndarray, at_lam: float) -> bool:
        return cost(theta - target, X, 0 * y, at_lam) <= 1e-4 * cost(target, X, y, at_lam)

    if theta.shape != X.shape[1:]:
        return f"of shape {theta.shape}, not one entry for each column of X"
    if not np.isfinite(theta).all():
        return "not finite"
    if near(fit(X, y, lam), lam):
        return "at the minimum"
    if near(fit(X, y, 0), 0):
        return "at the minimum for λ = 0"
    if near(np.linalg.solve(X.T @ X + lam * np.eye(len(theta)), X.T @ y), lam):
        return "at the minimum of a cost that penalises θ₀"
    # At a minimum, the data's pull on the weights is λ times the weights.
    pull, weights = (X.T @ (y - X @ theta))[1:], theta[1:]
    implied = max(0.0, pull @ weights / (weights @ weights)) if weights.any() else lam
    if near(fit(X, y, implied), implied):
        return "at the minimum for another λ"
    worst_start = max(cost(np.full(len(theta), start), X, y, lam) for start in (0, 1))
    return "short of the minimum" if cost(theta, X, y, lam) <= worst_start else "far uphill"
