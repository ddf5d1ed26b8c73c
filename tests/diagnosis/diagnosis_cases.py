"""Small problems with a known answer."""

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import helpers

NOISE = 0.3**2 / 2


def wave(m=120, junk=0, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (m, 1 + junk))
    return X, np.sin(4 * X[:, 0]) + rng.normal(0, 0.3, m)


def polynomial(degree, final=None):
    terms = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(terms, StandardScaler(), LinearRegression() if final is None else final)


def diagnose(*args, **options):
    return helpers.diagnose(*args, progress=False, **options)


def quick(*args, **options):
    """Three folds and no reference models."""
    return diagnose(*args, **{"baseline": NOISE, "cv": 3} | options)


def remedy(result, name):
    return next(found for found in result.remedies if found.name == name)
