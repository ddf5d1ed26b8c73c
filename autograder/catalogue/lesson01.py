"""Lesson 01: the design matrix, predictions and a labelled plot."""

import matplotlib.pyplot as plt
import numpy as np

from autograder.catalogue.inputs import Array, cost_inputs, distinct, numbers
from autograder.exercise import Exercise
from helpers.checks.drawing import draw_offscreen, scatter_properties

LEVEL, FLOW = "Change in water level (cm)", "Outflow (m³/s)"


def _plot(x: Array, y: Array, form: str = "o", across: str = LEVEL, up: str = FLOW) -> None:
    plt.plot(x, y, form)
    plt.xlabel(across)
    plt.ylabel(up)


plot_data = Exercise(
    "plot_data",
    [lambda x, y: _plot(x, y)],
    inputs=lambda rng: [(distinct(rng, m), distinct(rng, m)) for m in (4, 6)],
    returns={"plot": "any"},
    same_job=["plots.plot_sets", "plots.plot_fit"],
    runner=draw_offscreen,
    properties=scatter_properties,
)
plot_data.mistake(
    "nothing-drawn",
    "no points are drawn. The function must draw when it is called, with the x and y it is given.",
    lambda x, y: None,
    lambda x, y: _plot(x[:0], y[:0]),
)
plot_data.mistake(
    "wrong-points",
    "the points drawn are not the (x, y) given. Check that x comes first, and that you plot the "
    "arguments, not the notebook's own data: the input goes across and the target goes up.",
    lambda x, y: _plot(y, x),
)
plot_data.mistake(
    "points-joined",
    "a line joins the points. They are separate days in no particular order, so the line would "
    "show a path that does not exist. Draw markers alone.",
    lambda x, y: _plot(x, y, "o-"),
)
plot_data.mistake(
    "label-missing",
    "an axis has no label, so a reader cannot tell what was measured.",
    lambda x, y: _plot(x, y, across=""),
    lambda x, y: _plot(x, y, up=""),
    lambda x, y: _plot(x, y, across="", up=""),
)
plot_data.mistake(
    "labels-swapped",
    "the labels are swapped, so the plot says the opposite of the data. The level runs across.",
    lambda x, y: _plot(x, y, across=FLOW, up=LEVEL),
)
plot_data.mistake(
    "unit-missing",
    "a label lacks its unit, and 20 means little without one. The level, across, is in cm; the "
    "outflow, up, is in m³/s (m3/s will do).",
    lambda x, y: _plot(x, y, across="Level"),
    lambda x, y: _plot(x, y, up="Flow"),
    lambda x, y: _plot(x, y, across="Level", up="Flow"),
)

add_intercept = Exercise(
    "add_intercept",
    [lambda X: np.column_stack([np.ones(len(X)), X])],
    inputs=lambda rng: [(numbers(rng, m, n),) for m, n in [(3, 2), (5, 1), (2, 4)]],
    returns={"design matrix": "array"},
    same_job=["regression.with_ones"],
)
add_intercept.mistake(
    "ones-last",
    "the ones are in the last column. They belong in the first: everything that follows takes "
    "θ₀, the first parameter, to be the intercept.",
    lambda X: np.column_stack([X, np.ones(len(X))]),
)
add_intercept.mistake(
    "ones-as-row",
    "the ones were added as a row, which invents an example. Each example needs its own 1, so "
    "they form a column.",
    lambda X: np.insert(X, 0, 1, axis=0),
)
add_intercept.mistake(
    "zeros-for-ones",
    "the new column holds zeros. θ₀ times 0 is always 0, so the line could never leave the origin.",
    lambda X: np.insert(X, 0, 0, axis=1),
)
add_intercept.mistake(
    "flattened",
    "the result is one flat list of numbers, so the rows are lost. NumPy's `insert` and `append` "
    "do that when they are not told which axis to work along.",
    lambda X: np.insert(X, 0, 1),
    lambda X: np.append(np.ones(len(X)), X),
)
add_intercept.mistake(
    "column-overwritten",
    "the ones replace the first feature, and its values are lost. The result needs one more "
    "column than X.",
    lambda X: np.insert(X[:, 1:], 0, 1, axis=1),
)
add_intercept.mistake(
    "unchanged",
    "X comes back as it went in. NumPy's joining functions leave their arguments alone and "
    "return a new array, and that is the one to hand back.",
    lambda X: X,
)

predict = Exercise(
    "predict",
    [lambda theta, X: X @ theta],
    inputs=lambda rng: [(theta, X) for theta, X, *_ in cost_inputs(rng)],
    returns={"predictions": "array"},
)
predict.mistake(
    "products-not-summed",
    "each feature is multiplied by its parameter, but the products are never added up. `*` works "
    "entry by entry; a prediction is one number for each row.",
    lambda theta, X: X * theta,
)
predict.mistake(
    "summed-wrong-way",
    "the products are added down the columns, or over the whole table, which mixes examples "
    "together. Each prediction is the sum along one row.",
    lambda theta, X: (X * theta).sum(axis=0),
    lambda theta, X: (X * theta).sum(),
)
predict.mistake(
    "column-result",
    "the numbers are right, but they are a column of shape (m, 1). Subtracting a flat y from that "
    "gives an m × m table, with no warning. Return a flat array.",
    lambda theta, X: X @ theta[:, None],
)
predict.mistake(
    "one-feature-only",
    "only θ₀ and θ₁ are used. That is right for a line, but later models have many columns, and "
    "each needs its parameter.",
    lambda theta, X: X[:, :2] @ theta[:2],
)
predict.mistake(
    "intercept-twice",
    "θ₀ is added twice. The column of ones in X already brings it in.",
    lambda theta, X: X @ theta + theta[0],
)
predict.mistake(
    "intercept-missing",
    "θ₀ is left out, so every prediction is off by the same amount.",
    lambda theta, X: X[:, 1:] @ theta[1:],
)
