"""`check` runs your function and says which mistake it makes, if any.

No solution is stored here. For each exercise, keys/ holds inputs, the right outputs, and the
outputs of known mistakes. observe.py calls your function, and judge.py compares.
"""

from collections.abc import Callable
from typing import Any

from helpers.checks.failure import CheckFailed
from helpers.checks.judge import judge
from helpers.checks.key import load_key
from helpers.checks.observe import observe
from helpers.checks.questions import answer

__all__ = ["CheckFailed", "answer", "check"]


def check(name: str, function: Callable[..., Any]) -> None:
    """Try `function` as the answer to exercise `name`. Raises CheckFailed if it is wrong."""
    key = load_key(name)
    judge(key, observe(function, key.request))
    print(f"✓ {name} {key.pass_message}")
