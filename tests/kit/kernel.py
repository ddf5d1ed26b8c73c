"""Run notebooks in a real kernel."""

import os
import sys
from pathlib import Path

from nbclient import NotebookClient

from autograder.notebooks import lessons

ROOT = Path(__file__).parents[2]
SCRIPTS = Path(sys.executable).parent
LESSONS = [lesson for lesson in lessons() if lesson.number]


def environment(**extra):
    """This process's environment, with its own commands first on the path."""
    return os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"} | extra


def execute(notebook, folder, allow_errors=False):
    """Run every cell. As under nbgrader, explorers show only their still pictures."""
    client = NotebookClient(notebook, timeout=300, allow_errors=allow_errors)
    return client.execute(cwd=str(folder), env=environment(NBGRADER_EXECUTION="validate"))


def outputs(notebook, output_type):
    """(cell, output) for each output of that type."""
    found = [(cell, output) for cell in notebook.cells for output in cell.get("outputs", [])]
    return [(cell, output) for cell, output in found if output.output_type == output_type]
