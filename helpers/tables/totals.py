"""Totals that only their arithmetic gives away."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from helpers.tables.files import Cell, Rows
from helpers.tables.numerals import number

HINT = re.compile(r"\b((sub)?total[es]?|sum|summe|gesamt|all|overall)\b", re.IGNORECASE)


def adding_up(body: Rows, numeric: set[int]) -> Iterator[int]:
    """Lines such as "East Total" or "All", on which some column sums the lines above.

    Either sign alone is too weak: "Total Recall" is a film, and 3 often follows 1 and 2.
    """
    labels = {line: _label(row, numeric) for line, row in body.items()}
    uses, last = Counter(labels.values()), max(body, default=0)
    examples: list[list[Cell]] = []
    group_start = 0
    for line, row in body.items():
        hinted = HINT.search(labels[line]) or (line == last and row[0] == "")
        if hinted and uses[labels[line]] == 1:
            groups = examples[group_start:], examples
            if any(_sums(row, above, place) for above in groups for place in numeric):
                group_start = len(examples)
                yield line
                continue
        examples.append(row)


def _label(row: list[Cell], numeric: set[int]) -> str:
    return " ".join(str(cell) for place, cell in enumerate(row) if place not in numeric)


def _sums(row: list[Cell], above: list[list[Cell]], place: int) -> bool:
    for mark in ".,":
        total = number(row[place], mark) if place < len(row) else 0
        values = (number(cells[place], mark) for cells in above if place < len(cells))
        # A saved sheet shows rounded values, and their sum is rounded separately.
        if total and math.isclose(total, sum(v for v in values if v == v), rel_tol=1e-3):
            return True
    return False
