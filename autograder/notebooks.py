"""From a lesson's source to its two notebooks: the instructor's and the student's."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import jupytext
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import IncludeHeaderFooter, InstantiateTests, SaveCells

SOURCES = Path(__file__).parent / "lessons"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
HIDDEN_TEST = """
### BEGIN HIDDEN TESTS
from autograder.hidden import check_hidden
check_hidden("{name}", {name}, seed={seed})
### END HIDDEN TESTS"""
CHOICE = re.compile(r"^- \[([ x])\] (.+?)\n  > (.+?)(?=\n- \[|\Z)", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Lesson:
    """One source file, such as lessons/02_cost.py."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def number(self) -> int:
        return int(self.name[:2])

    def solved(self, seed: int = 0) -> NotebookNode:
        """The instructor's notebook, with solutions, and hidden tests drawn from `seed`."""
        return self._read(seed)[0]

    def blank(self) -> NotebookNode:
        """The student's notebook, by the steps of `nbgrader generate_assignment`."""
        notebook = self.solved()
        needs_a_course = (IncludeHeaderFooter, InstantiateTests, SaveCells)
        resources: Any = {"nbgrader": {}}
        for step in GenerateAssignment.preprocessors.default():
            if step not in needs_a_course:
                notebook, resources = step().preprocess(notebook, resources)
        return notebook

    def questions(self) -> dict[str, Any]:
        """For each question and letter, whether it is right and why."""
        return self._read(0)[1]

    def _read(self, seed: int) -> tuple[NotebookNode, dict[str, Any]]:
        cells: list[NotebookNode] = []
        questions: dict[str, Any] = {}
        for cell in jupytext.read(self.path, fmt="py:percent").cells:
            if "hints" in cell.metadata.get("tags", []):
                cells.append(new_markdown_cell(_folded_hints(cell.source)))
            elif "question" in cell.metadata.get("tags", []):
                label = f"{self.number}.{len(questions) + 1}"
                text, questions[label] = _question(label, cell.source)
                cells += [new_markdown_cell(text), new_code_cell(f'answer("{label}", "?")')]
            else:
                cells.append(_with_nbgrader_metadata(cell, seed))
        _give_stable_ids(cells)
        metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
        return new_notebook(cells=cells, metadata=from_dict(metadata)), questions


def lessons() -> list[Lesson]:
    """Every lesson, in order, with the contents page as number 0."""
    return [Lesson(path) for path in sorted(SOURCES.glob("[0-9][0-9]_*.py"))]


def _with_nbgrader_metadata(cell: NotebookNode, seed: int) -> NotebookNode:
    """Expand the source's short cell markers, which docs/authors.md lists."""
    marks = cell.metadata
    cell.metadata = from_dict({"tags": marks["tags"]} if "tags" in marks else {})
    if "exercise" in marks:
        fields = {"grade_id": marks["exercise"], "solution": True}
    elif "check" in marks:
        cell.source += HIDDEN_TEST.format(name=marks["check"], seed=seed)
        fields = {"grade_id": f"check_{marks['check']}", "grade": True, "locked": True}
    elif "written" in marks:
        fields = {"grade_id": marks["written"], "grade": True, "solution": True}
    elif "setup" in marks:
        fields = {"grade_id": marks["setup"], "locked": True}
    else:
        return cell
    if fields.get("grade"):
        fields["points"] = marks["points"]
    unset = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    cell.metadata["nbgrader"] = from_dict(unset | {"schema_version": 3} | fields)
    return cell


def _folded_hints(source: str) -> str:
    """Each item of a numbered list, behind a fold of its own."""
    hints = re.split(r"^\d\. ", source, flags=re.MULTILINE)[1:]
    return "\n".join(
        f"<details><summary>Hint {n}</summary>\n\n{' '.join(hint.split())}\n\n</details>"
        for n, hint in enumerate(hints, 1)
    )


def _question(label: str, source: str) -> tuple[str, dict[str, Any]]:
    """The question as the student sees it, and the reason behind each letter."""
    choices = dict(zip(ascii_lowercase, CHOICE.findall(source)))
    marks = [mark for mark, _, _ in choices.values()]
    if marks.count("x") != 1 or len(marks) != source.count("\n- ["):
        raise ValueError(f"Question {label} needs one [x], and a reason under every choice.")
    options = [f"- **{letter}.** {text}" for letter, (_, text, _) in choices.items()]
    reasons = {
        letter: {"right": mark == "x", "reason": " ".join(reason.replace("\n  >", " ").split())}
        for letter, (mark, _, reason) in choices.items()
    }
    prompt = source[: source.index("\n- [")].strip()
    return "\n".join([f"**Question {label}.** {prompt}", "", *options]), reasons


def _give_stable_ids(cells: list[NotebookNode]) -> None:
    """Ids that depend on the cell alone, so that an edit changes no other cell's bytes."""
    taken: set[str] = set()
    for cell in cells:
        id = cell.metadata.get("nbgrader", {}).get("grade_id")
        text = cell.source
        while not id or id in taken:
            id = text = hashlib.sha256(text.encode()).hexdigest()[:8]
        cell.id = id
        taken.add(id)
