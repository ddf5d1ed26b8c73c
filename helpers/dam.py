"""The simulated dam. Because its truth is known, we can draw more data and measure bias."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.data import Data, Examples, dam_data

LOWEST, HIGHEST = -50.0, 45.0  # change in water level, cm
NOISE = 2.0  # standard deviation of a flow reading, m³/s
NOISE_FLOOR = NOISE**2 / 2  # the error that even the true curve makes, on average
SEED = 47905  # the one behind data/dam.mat; data/README.md says how it was chosen


def true_flow(level: ArrayLike) -> np.ndarray:
    """Outflow without noise: a steady release, plus what spills once the water tops the weir."""
    depth_over_weir = np.logaddexp(0, (np.asarray(level) + 12) / 12)  # a smooth max(0, ...)
    return 6 + 3.6 * depth_over_weir**1.5


def measure(m: int, rng: np.random.Generator) -> Examples:
    """Visit the dam on `m` random days, and read the level and the flow."""
    level = rng.uniform(LOWEST, HIGHEST, m)
    return Examples(level, true_flow(level) + rng.normal(0, NOISE, m))


def simulate(seed: int = SEED, sizes: tuple[int, int, int] = (12, 21, 21)) -> Data:
    """Fresh training, validation and test sets of the given sizes."""
    rng = np.random.default_rng(seed)
    return dam_data(*(measure(m, rng) for m in sizes))
