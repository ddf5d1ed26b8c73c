"""The still pictures of lesson 7: good and bad ways to hold examples out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.dam import measure
from helpers.data import Examples
from helpers.plots import panels
from helpers.regression import error, fit, polynomial
from helpers.style import ACCENT, BASELINE, BEST, GUIDE, TEST, TRAINING, VALIDATION


def sorted_days(m: int) -> Examples:
    """Days at the dam, as a tidy-minded person might save them: lowest water first."""
    days = measure(m, np.random.default_rng(0))
    order = np.argsort(days.x)
    return Examples(days.x[order], days.y[order])


def plot_splits(days: Examples, splits: dict[str, tuple[Any, Any]]) -> None:
    """One panel for each named pair of training rows and test rows."""
    for axes, (title, (train, test)) in zip(panels(len(splits)), splits.items()):
        axes.plot(days.x[train], days.y[train], label="training", **TRAINING.points)
        axes.plot(days.x[test], days.y[test], label="test", **TEST.points)
        axes.set(title=title, xlabel="Change in water level (cm)", ylabel="Outflow (m³/s)")
        axes.legend()


def plot_k_fold(degrees: Sequence[int], errors: Sequence[float], baseline: float) -> None:
    """The k-fold error of each degree, with a star on the least."""
    axes, values = panels(), np.ravel(errors)
    axes.plot(degrees, values, label="k-fold error", **VALIDATION.joined)
    axes.axhline(baseline, label="baseline", **BASELINE.line)
    axes.plot(degrees[int(values.argmin())], values.min(), label="winner", **BEST.points)
    axes.set(xlabel="Degree", xticks=degrees, ylabel="Error, (m³/s)²", yscale="log", ylim=(1, 30))
    axes.set_yticks([1, 3, 10, 30], ["1", "3", "10", "30"])
    axes.legend(loc="upper center")


def plot_wearing_gate(seed: int = 1) -> None:
    """Two ways to split 200 days at a dam that is changing, and what the next 60 really bring."""
    rng, day = np.random.default_rng(seed), np.arange(260)
    sound = measure(len(day), rng)
    x, y = sound.x, sound.y + 0.04 * day  # the leak grows by 0.04 m³/s a day
    shuffled = rng.permutation(200)
    trials = [
        ("Shuffled", shuffled[:140], shuffled[140:], TEST, "test"),
        ("By date", day[:140], day[140:200], TEST, "test"),
        ("In use", day[:200], day[200:], ACCENT, "future"),
    ]
    for axes, (name, train, new, style, label) in zip(panels(3), trials):
        design = polynomial(x[train], 2)
        theta = fit(design(x[train]), y[train], 0)
        residuals = design(x) @ theta - y
        axes.plot(train, residuals[train], label="training", **TRAINING.points | {"ms": 2.5})
        axes.plot(new, residuals[new], label=label, **style.points | {"ms": 3.5})
        axes.axhline(0, **GUIDE.line)
        axes.set(xlabel="Day", xlim=(-5, 265), ylabel="Residual (m³/s)", ylim=(-13, 13))
        axes.set_title(f"{name}: {label} error {error(theta, design(x[new]), y[new]):.0f}")
        axes.legend(ncols=2, loc="upper right", columnspacing=0.8, handletextpad=0.1)
