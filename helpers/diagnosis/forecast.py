"""What twice the data would probably buy."""

from dataclasses import dataclass

import numpy as np

from helpers.diagnosis.measure import Curve
from helpers.diagnosis.verdict import Evidence, resamples


@dataclass(frozen=True)
class Forecast:
    """Each range is (low, high), and is meant to hold the truth four times in five."""

    size: int  # training examples
    gain: tuple[float, float]  # the share of the present validation error that would go
    error: tuple[float, float]  # the error then; wider, as today's error is itself uncertain


def twice_the_data(evidence: Evidence, curve: Curve) -> Forecast:
    """Blend two forecasts: the curve's last slope carried on, and variance falling as 1/m.

    The constants were set on the benchmark's tuning seeds (docs/diagnose.md).
    """
    problem, errors, parts = evidence.problem, evidence.errors, evidence.parts()
    size, error = 2 * len(problem.y), errors.validation
    if error == 0:
        return Forecast(size, (0, 0), (0, 0))
    growth = size / errors.size
    by_variance = parts.variance / error * (1 - 1 / growth)
    by_slope = by_variance
    if len(curve.sizes) > 1:
        means = np.maximum(curve.validation.mean(axis=1), 1e-3 * error)
        slope = np.polyfit(np.log(curve.sizes[-4:]), np.log(means[-4:]), 1)[0]
        room = (parts.bias + parts.variance) / error
        by_slope = min(1 - growth ** (0.7 * min(slope, 0)), room)  # curves flatten as they go
    gain = min(0.6 * by_slope + 0.5 * by_variance, 0.95)

    luck = np.std([errors.means(weights)[1] for weights in resamples(problem)]) / error
    margin = 0.35 * gain + 0.9 * luck
    low, high = np.clip([min(gain - margin, by_slope), gain + 1.25 * margin], 0, 0.99)
    spread = np.hypot(0.55 * gain / (1.1 - gain), 2.3 * luck)
    lowest, highest = error * (1 - gain) * np.exp([-spread, spread])
    highest = min(highest, 1) if problem.classify else highest
    return Forecast(size, (float(low), float(high)), (float(lowest), float(highest)))
