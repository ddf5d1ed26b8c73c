"""Try the four remedies that need no new data, estimate the other two, and rank all six."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from helpers.diagnosis import variants
from helpers.diagnosis.forecast import Forecast
from helpers.diagnosis.measure import Bench, FitFailed
from helpers.diagnosis.verdict import Evidence

TREATS = {
    "more examples": "variance",
    "fewer features": "variance",
    "more features": "bias",
    "polynomial terms": "bias",
    "smaller λ": "bias",
    "larger λ": "variance",
}
NOTICEABLE = 0.02  # a smaller relative change in the error is a tie


@dataclass(frozen=True)
class Remedy:
    """One remedy. Unless `measured`, its error is an estimate, or None if there is none."""

    name: str
    measured: bool
    validation_error: float | None
    change: float | None  # in validation error: negative is better
    detail: str  # what was tried, or why nothing was
    model: Any = None  # the best variant tried, unfitted

    @property
    def treats(self) -> str:
        return TREATS[self.name]


def try_remedies(
    model: Any, bench: Bench, evidence: Evidence, say: Callable[[str], None]
) -> list[Remedy]:
    """The four remedies that need no new data, each cross-validated on the same folds."""
    problem, error, parts = bench.problem, evidence.errors.validation, evidence.parts()
    trials = {
        "fewer features": variants.drop_features(model, problem),
        "polynomial terms": variants.add_polynomial_terms(model, problem),
        "smaller λ": variants.change_lambda(model, problem, larger=False),
        "larger λ": variants.change_lambda(model, problem, larger=True),
    }
    remedies = []
    for name, doses in trials.items():
        say(name)
        remedies.append(_try(name, doses, bench, error, patient=TREATS[name] in parts.high))
    return remedies


def rank_remedies(tried: list[Remedy], evidence: Evidence, twice: Forecast) -> list[Remedy]:
    """All six remedies, the most promising first."""
    now, error, parts = evidence.errors, evidence.errors.validation, evidence.parts()

    def estimate(name: str, gain: float, detail: str) -> Remedy:
        return Remedy(name, False, error - gain, -gain, detail)

    # Nobody can measure features that do not exist yet. These guesses only place them in the list.
    if "bias" in parts.high:
        features = estimate("more features", parts.bias / 2, "they might halve the bias")
    elif parts.baseline > 0.9 * evidence.problem.constant_error:
        features = estimate("more features", parts.line, "the present ones say little about y")
    else:
        features = estimate("more features", 0, "little gain, as bias is low")
    examples = estimate("more examples", error * sum(twice.gain) / 2, "twice the data")

    def promise(remedy: Remedy) -> tuple[float, bool, bool, float]:
        after = error if remedy.validation_error is None else remedy.validation_error
        if now.wild and not remedy.measured:
            after = max(after, error * (1 - 2 * NOTICEABLE))  # trust measurements over forecasts
        tie = abs(after - error) <= NOTICEABLE * error
        suits = remedy.treats in parts.high
        return error if tie else after, remedy.change is None, not suits, after

    return sorted([*tried, examples, features], key=promise)


def _try(name: str, doses: variants.Doses, bench: Bench, error: float, patient: bool) -> Remedy:
    """Raise the dose while it helps. If the verdict calls for this remedy, try every dose."""
    results: dict[str, float] = {}
    why_none, last = doses.why_none, error
    for text, model in doses.models.items():
        try:
            results[text] = bench.errors(model).validation
        except FitFailed:
            why_none = "the changed model could not be fitted"
            continue
        if not patient and results[text] >= last * (1 - NOTICEABLE):
            break
        last = results[text]
    if not results:
        return Remedy(name, False, None, None, why_none)
    best = min(results, key=results.__getitem__)
    return Remedy(name, True, results[best], results[best] - error, best, doses.models[best])
