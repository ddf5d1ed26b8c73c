"""The solved lessons, run on the original course's file, reproduce its known figures."""

import json
import os
from pathlib import Path

import nbformat
import pytest
from pytest import approx

from kit.kernel import LESSONS, execute

ORIGINAL = os.environ.get("EX5_DATA")
pytestmark = pytest.mark.skipif(not ORIGINAL, reason="Set EX5_DATA to the path of ex5data1.mat.")

FIGURES = {
    1: {"len(data.train.x), len(data.val.x), len(data.test.x)": [12, 21, 21]},
    2: {"[cost(np.ones(2), X, y, 1)]": [303.993192]},
    3: {
        "gradient(np.ones(2), X, y, 1)": [-15.303016, 598.250744],
        "theta": [13.087904, 0.367779],
    },
    4: {"[c[-1] for c in learning_curve(X, y, X_val, y_val, 0)]": [22.373906, 29.433818]},
    5: {
        "[error(fit(D[0], data.train.y, lam), D[1], data.val.y) for p, lam in [(3, 0), (8, 1)]"
        " for D in [poly_design(data.train.x, data.val.x, p)]]": [5.768795, 4.260625]
    },
    6: {
        "training[5:]": [0.459318, 0.921760, 2.076188, 4.901351, 16.092213],
        "validation[5:]": [7.587013, 4.636833, 4.260625, 3.822907, 9.945508],
        "lam, test_error": [3, 3.859888],
    },
}


@pytest.mark.parametrize("number", FIGURES)
def test_the_reference_figures(number, tmp_path):
    notebook = LESSONS[number - 1].solved()
    for cell in notebook.cells:
        cell.source = cell.source.replace(
            "load_dam()", f"load_dam({str(Path(ORIGINAL).resolve())!r})"
        )
    lines = [f"print([float(v) for v in ({expression})])" for expression in FIGURES[number]]
    notebook.cells.append(nbformat.v4.new_code_cell("\n".join(lines)))
    printed = "".join(output.text for output in execute(notebook, tmp_path).cells[-1].outputs)
    for line, due in zip(printed.splitlines(), FIGURES[number].values(), strict=True):
        assert json.loads(line) == approx(due, rel=1e-4)
