"""What a person sees: the figure, the sentences and the progress line."""

import re
import sys
from dataclasses import replace

import nbformat
import numpy as np
import pytest
from diagnosis.diagnosis_cases import diagnose, polynomial, quick, wave
from nbclient import NotebookClient
from sklearn.linear_model import LogisticRegression, Ridge

import helpers
from helpers.style import TRAINING, VALIDATION


def test_a_notebook_shows_one_figure_and_nothing_else(monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    source = """
import numpy as np
from sklearn.linear_model import Lasso
from helpers import diagnose
x = np.linspace(-1, 1, 40)
diagnose(Lasso(1e-9, max_iter=1), np.c_[x, x**3], x**2, cv=2)
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    progress, result = NotebookClient(notebook, timeout=120).execute().cells[0].outputs
    assert progress.data == {"text/plain": ""}
    assert len(re.findall(r'<img [^>]*alt="A learning curve', result.data["text/html"])) == 1
    assert "High bias" in result.data["text/plain"]


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_goes_to_stdout_and_can_be_silenced(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    helpers.diagnose(Ridge(), *wave(), cv=2)
    out, err = capsys.readouterr()
    assert "step 1 of 7" in out and "step 7 of 7" in out and not err
    assert out.count("\n") == (0 if terminal else 7)
    quick(Ridge(), *wave())
    assert tuple(capsys.readouterr()) == ("", "")


@pytest.mark.filterwarnings("error")
def test_one_wild_fold_stays_readable():
    rng = np.random.default_rng(0)
    x = np.r_[rng.uniform(2, 5, 35), 14]
    result = diagnose(polynomial(10), x, x**1.8 * rng.normal(1, 0.03, 36))
    assert result.validation_error > 1e10
    assert (result.verdict, result.wild) == ("high variance", True)
    assert result.remedies[0].name in ("fewer features", "larger λ")
    assert "A few folds swamp" in str(result)
    assert not re.search(r"\b(nan|inf|test)\b|\d{8}", str(result))
    curve = result.figure().axes[0]
    low, high = curve.get_ylim()
    assert curve.get_yscale() == "log"
    assert low < result.training_error < result.validation_error < high
    assert "image/png" in result._repr_mimebundle_()


def test_a_baseline_below_the_best_reference_says_why():
    result = quick(Ridge(), *wave())
    best_remedy = min(r.validation_error for r in result.remedies if r.measured)
    for baseline, reached, reason in [
        (40, 80, "set at half of that, because that model did far better on its training"),
        (70, 80, "set lower, because that model did better on its training"),
        (result.validation_error, 80, "set lower, because your own model did better"),
        (best_remedy, 80, "set lower, because one of the remedies below did better"),
        (80, 80, "with a validation error of 80.\n"),
    ]:
        estimated = {"baseline_source": "reference models", "references": {"a line": reached}}
        assert reason in str(replace(result, baseline=baseline, **estimated))


def test_a_range_for_twice_the_data_gives_both_ends_and_owns_up_to_being_wide():
    result = quick(Ridge(), *wave())
    narrow, wide = (
        str(replace(result, twice_the_data=replace(result.twice_the_data, gain=gain)))
        for gain in [(0.1, 0.3), (0, 0.99)]
    )
    assert "10% to 30% lower" in narrow and "too wide to plan on" not in narrow
    assert "0% to 99% lower" in wide and "too wide to plan on" in wide


def test_the_figure_draws_the_numbers_in_the_courses_colours():
    result = quick(Ridge(), *wave())
    curve, remedies = result.figure().axes
    lines = {line.get_label(): line for line in curve.lines}
    assert lines["training"].get_color() == TRAINING.color
    assert lines["validation"].get_color() == VALIDATION.color
    assert lines["validation"].get_ydata()[-1] == pytest.approx(result.validation_error)
    labels = [curve.get_xlabel(), curve.get_ylabel(), remedies.get_xlabel()]
    assert all(label[0].isupper() for label in labels)
    names = [label.get_text() for label in remedies.get_yticklabels()]
    assert names == [remedy.name for remedy in result.remedies]


@pytest.mark.filterwarnings("error")
def test_a_users_text_stays_text():
    labels = ["a"] * 38 + ['<i>"b"</i>'] * 2
    html = quick(LogisticRegression(), wave(40)[0], labels)._repr_mimebundle_()["text/html"]
    assert "&lt;i&gt;&quot;b" in html and "<i>" not in html
