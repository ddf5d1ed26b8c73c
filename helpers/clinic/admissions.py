"""How a name becomes six cases. This file spoils the clinic, so play it first."""

import hashlib
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.random import RandomState

from helpers.clinic.cases import (
    CURED,
    MORE_EXAMPLES,
    SPARE_FEATURES,
    VALIDATION_EXAMPLES,
    WEEKS,
    Case,
    bare,
    one_thread,
)

LETTERS = "ABCDEF"
CLIENTS = [
    "a bakery's daily sales",
    "a wind farm's output",
    "a ferry's fuel use",
    "a vineyard's harvest",
    "a hospital's waiting times",
    "a courier's journey times",
    "a kiln's cracked tiles",
    "a beehive's honey",
    "a library's visitors",
    "a battery's life",
]
PLACEHOLDERS = {
    *("", "x", "xx", "xxx", "me", "none", "test", "todo", "student", "anonymous"),
    *("name", "myname", "fullname", "namehere", "firstlast", "firstnamelastname"),
    *("yourname", "yourfullname", "yournamehere", "typeyourname", "typeyournamehere"),
}
ROWS = MORE_EXAMPLES + VALIDATION_EXAMPLES
MARGIN = 1.25  # no remedy's result may come within this factor of the line for a cure

# The features, the target without its noise (whose spread is 1), and λ.
Problem = tuple[np.ndarray, np.ndarray, float]


def is_a_name(name: str) -> bool:
    """Whether a student has typed something of their own."""
    return bare(name) not in PLACEHOLDERS


def cases_for(name: str, letters: str = LETTERS) -> dict[str, Case]:
    """The cases of whoever has this name, by letter."""
    return {letter: _admit(bare(name), letter) for letter in letters}


def practice_cases() -> dict[str, Case]:
    """Three cases that are the same for everyone."""
    return {
        "the orchard": _clear_case(_stream("apples"), "an orchard's crop", "polynomial terms"),
        "the café": _clear_case(_stream("café"), "a café's takings", "fewer features"),
        "the harbour": _case(_stream("harbour"), "a harbour's tides", _cluttered_and_curved),
    }


def _stream(text: str) -> RandomState:
    # NumPy promises that RandomState's numbers never change. Those of default_rng may.
    return RandomState(np.frombuffer(hashlib.sha256(text.encode()).digest(), dtype="<u4"))


@lru_cache(maxsize=64)
@one_thread()
def _admit(name: str, letter: str) -> Case:
    ward, bed = _stream(f"clinic {name}"), LETTERS.index(letter)
    cure, client = ward.permutation(list(PROBLEMS))[bed], ward.permutation(CLIENTS)[bed]
    return _clear_case(_stream(f"case {letter} {name}"), str(client), str(cure))


def _clear_case(rng: RandomState, client: str, cure: str) -> Case:
    """Draw again until the diagnosis is plain, and no remedy is a near thing."""
    while True:
        case = _case(rng, client, PROBLEMS[cure])
        training, validation = case.training / case.baseline, case.validation / case.baseline
        underfits = training > 4 and 0.9 * training < validation < 1.35 * training
        overfits = training < 1 and validation > 4
        if (underfits or overfits) and _is_clearly_quickest(case, cure):
            return case


def _is_clearly_quickest(case: Case, cure: str) -> bool:
    for remedy, weeks in WEEKS.items():
        result = case.after(remedy).validation / (CURED * case.baseline)
        works, fails = result < 1 / MARGIN, result > MARGIN
        if not (works if remedy == cure else fails or (works and weeks > WEEKS[cure])):
            return False
    return True


def _case(rng: RandomState, client: str, problem: Callable[[RandomState], Problem]) -> Case:
    measured, truth, lam = problem(rng)
    baseline = float(rng.choice([0.2, 0.5, 1.5, 3, 8, 12, 25, 40]))
    y = (truth + rng.normal(size=ROWS)) * (2 * baseline) ** 0.5
    columns = tuple(range(measured.shape[1] - SPARE_FEATURES))
    return Case(client, baseline, measured, y, columns, lam)


def _features(rng: RandomState, fewest: int, most: int) -> np.ndarray:
    return rng.normal(size=(ROWS, rng.randint(fewest, most + 1) + SPARE_FEATURES))


def _mix(rng: RandomState, features: np.ndarray, spread: float) -> np.ndarray:
    """A weighted sum with this spread, in which every feature matters."""
    weights = rng.uniform(0.6, 1.4, features.shape[1]) * rng.choice([-1, 1], features.shape[1])
    return features @ weights * spread / np.linalg.norm(weights)


def _modest_lambda(rng: RandomState) -> float:
    return float(rng.choice([0.1, 0.2, 0.3]))


def _held_back(rng: RandomState) -> Problem:
    x = _features(rng, 4, 9)
    return x, _mix(rng, x[:, :-SPARE_FEATURES], 7), float(rng.choice([300, 400, 500]))


def _curved(rng: RandomState) -> Problem:
    x = _features(rng, 4, 6)
    bend = rng.choice([-1, 1]) * rng.uniform(2, 3) * x[:, 0] ** 2
    return x, 7 * x[:, 0] + bend + _mix(rng, x[:, 1:-SPARE_FEATURES], 2), _modest_lambda(rng)


def _half_blind(rng: RandomState) -> Problem:
    x = _features(rng, 4, 9)
    unseen = _mix(rng, x[:, -SPARE_FEATURES:], rng.uniform(2.5, 4))
    return x, _mix(rng, x[:, :-SPARE_FEATURES], 7) + unseen, _modest_lambda(rng)


def _repetitive(rng: RandomState) -> Problem:
    x, causes = _features(rng, 48, 52), rng.normal(size=(ROWS, 3))
    echoes = causes[:, np.arange(x.shape[1]) % 3]  # each feature is one of three things, blurred
    return 0.98 * echoes + 0.2 * x, _mix(rng, causes, 4), 0.01


def _cluttered(rng: RandomState) -> Problem:
    x = _features(rng, 48, 52)
    return x, _mix(rng, x[:, rng.permutation(48)[:4]], 12), _modest_lambda(rng)


def _intricate(rng: RandomState) -> Problem:
    x = _features(rng, 48, 52)
    return x, _mix(rng, x[:, :-SPARE_FEATURES], 12), _modest_lambda(rng)


def _cluttered_and_curved(rng: RandomState) -> Problem:
    x = _features(rng, 40, 40)
    return x, 9 * x[:, 0] + 3.5 * x[:, 0] ** 2 + _mix(rng, x[:, 1:3], 9), 0.1


PROBLEMS = {
    "smaller λ": _held_back,
    "polynomial terms": _curved,
    "more features": _half_blind,
    "larger λ": _repetitive,
    "fewer features": _cluttered,
    "more examples": _intricate,
}
