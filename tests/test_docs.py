"""The manual's links lead somewhere, and its examples run."""

import re
from urllib.parse import unquote

import pytest

from kit.kernel import ROOT

PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / unquote(file) if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize(
    ("page", "expression", "due"),
    [
        ("README.md", "table.feature_names[0]", "stage"),
        ("docs/diagnose.md", "result.verdict", "high bias"),
        ("docs/explorers.md", "(explorer.lam, explorer.degree)", (0, 8)),
        ("docs/tables.md", "len(table.y)", 36),
    ],
)
def test_examples_run(page, expression, due, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S):
        exec(code, names)
    assert eval(expression, names) == due
