"""Stand-ins for trained networks, so that no check depends on how a real training run went."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Network:
    """A classifier that predicts whatever is in one column of X."""

    column: int

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.array(X)[:, self.column]

    def score(self, X: np.ndarray, y: np.ndarray) -> float:
        """The share that it gets right, as in scikit-learn."""
        return float(np.mean(self.predict(X) == y))


def network_k_predicts_column_k(count: int) -> list[Network]:
    """The name is long because a failed check shows it."""
    return [Network(column) for column in range(count)]
