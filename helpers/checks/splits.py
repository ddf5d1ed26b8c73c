"""There are many right ways to split at random, so a split is judged by what is true of it."""

from typing import Any

import numpy as np

SHARES = {2: [0.7, 0.3], 3: [0.6, 0.2, 0.2]}  # by the number of sets
SLACK = 2  # rows: a share may be rounded either way, and one set takes what is left


def soundness(parts: dict[str, Any], m: int, _: np.random.Generator) -> dict[str, str]:
    """The first thing that is wrong with these sets of row numbers, if anything is."""
    return {"the split": _first_fault([_rows(part, m) for part in parts.values()], m)}


def _rows(part: Any, m: int) -> list[int] | None:
    if not isinstance(part, list) or not all(isinstance(row, int) for row in part):
        return None
    is_mask = len(part) == m and all(isinstance(row, bool) for row in part)
    return np.flatnonzero(part).tolist() if is_mask else part


def _first_fault(found: list[list[int] | None], m: int) -> str:
    sets = [rows for rows in found if rows is not None]
    if len(sets) < len(found):
        return "is not made of flat arrays of integers"
    used = [row for rows in sets for row in rows]
    if not all(0 <= row < m for row in used):
        return "has a row number outside 0 to m − 1"
    if any(len(set(rows)) < len(rows) for rows in sets):
        return "has the same row twice in one set"
    if len(set(used)) < len(used):
        return "has the same row in two sets"
    if len(used) < m:
        return "leaves a row out"
    sizes, due = [len(rows) for rows in sets], m * np.array(SHARES[len(sets)])
    if np.abs(sizes - due).max() >= SLACK:
        swapped = np.abs(sorted(sizes, reverse=True) - due).max() < SLACK
        return "has its sets in the wrong order" if swapped else "has sets of the wrong sizes"
    if any(np.ptp(np.diff(sorted(rows))) == 0 for rows in sets):
        return "has a set that was not picked at random"
    return "is random, has the right sizes, and uses every row once"
