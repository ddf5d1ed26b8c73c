"""Find the parts of a model, however deeply pipelines and wrappers nest them."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import _safe_indexing as take_rows

from helpers.diagnosis.problem import Problem


def take_apart(model: Any) -> tuple[list[Any], str, Any]:
    """The preprocessing steps, the final estimator's name for set_params, and that estimator."""
    if isinstance(model, Pipeline):
        before = [step for _, step in model.steps[:-1] if step not in (None, "passthrough")]
        name, inner = model.steps[-1]
    elif isinstance(model, TransformedTargetRegressor):
        before, name = [], "regressor"
        inner = LinearRegression() if model.regressor is None else model.regressor
    else:
        return [], "", model
    steps, path, final = take_apart(inner)
    return before + steps, f"{name}__{path}" if path else name, final


def with_final(model: Any, *steps: Any) -> Any:
    """A copy of the model with these steps in place of its final estimator."""
    _, path, _ = take_apart(model)
    ending = make_pipeline(*steps) if len(steps) > 1 else steps[0]
    return clone(model).set_params(**{path: ending}) if path else ending


def preview(steps: list[Any], problem: Problem) -> Any:
    """The first training fold as it comes out of these steps."""
    rows = problem.folds[0][0]
    X = take_rows(problem.X, rows)
    for step in steps:
        X = clone(step).fit_transform(X, problem.y[rows])
    return X


def is_numeric(X: Any) -> bool:
    """Is this a table of numbers?"""
    types = X.dtypes if hasattr(X, "columns") else [getattr(X, "dtype", np.dtype(object))]
    numbers = all(getattr(dtype, "kind", "O") in "biuf" for dtype in types)
    return sparse.issparse(X) or (numbers and len(X.shape) == 2)


def encoding_steps(model: Any, problem: Problem) -> list[Any]:
    """The model's first steps: those that choose its columns and turn them into numbers."""
    steps, _, final = take_apart(model)
    if hasattr(final, "refit"):  # a search, such as GridSearchCV, may hold the pipeline
        steps = steps + take_apart(final.estimator)[0]
    steps = _flat(steps)
    choosers = [i + 1 for i, step in enumerate(steps) if isinstance(step, ColumnTransformer)]
    count = min(choosers, default=0)
    while count < len(steps) and not is_numeric(preview(steps[:count], problem)):
        count += 1
    return steps[:count]


def _flat(steps: list[Any]) -> list[Any]:
    flat = []
    for step in steps:
        if isinstance(step, Pipeline):
            flat += _flat([inner for _, inner in step.steps])
        elif step not in (None, "passthrough"):
            flat.append(step)
    return flat
