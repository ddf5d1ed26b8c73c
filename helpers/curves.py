"""Learning curves and validation curves, for many values of λ at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from helpers.regression import fit_path, path_errors


def validation_errors(
    X: np.ndarray, y: np.ndarray, X_val: np.ndarray, y_val: np.ndarray, lams: ArrayLike
) -> np.ndarray:
    """Shape (2, λs): the training errors, then the validation errors."""
    thetas = fit_path(X, y, lams)
    return np.array([path_errors(thetas, X, y), path_errors(thetas, X_val, y_val)])


def learning_errors(
    X: np.ndarray,
    y: np.ndarray,
    X_val: np.ndarray,
    y_val: np.ndarray,
    lams: ArrayLike,
    sizes: Sequence[int] | np.ndarray,
) -> np.ndarray:
    """Shape (2, λs, sizes): the same, for fits on the first rows only."""
    return np.stack([validation_errors(X[:i], y[:i], X_val, y_val, lams) for i in sizes], axis=-1)
