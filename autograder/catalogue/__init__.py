"""Every exercise's reference function and known mistakes. One module for each lesson."""

import pkgutil
from functools import cache
from importlib import import_module

from autograder.exercise import Exercise


@cache
def exercises_of(lesson: int) -> dict[str, Exercise]:
    """The exercises of one lesson, by name, in the order that they are set."""
    module = import_module(f"{__name__}.lesson{lesson:02}")
    return {value.name: value for value in vars(module).values() if isinstance(value, Exercise)}


def lesson_numbers() -> list[int]:
    """The lessons that have exercises."""
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    return sorted(int(name.removeprefix("lesson")) for name in names if name.startswith("lesson"))


def all_exercises() -> dict[str, Exercise]:
    """Every exercise, by name."""
    return {name: e for lesson in lesson_numbers() for name, e in exercises_of(lesson).items()}


def find_exercise(name: str) -> Exercise:
    """One exercise. Later lessons, with their slower imports, are loaded only if needed."""
    for lesson in lesson_numbers():
        if name in exercises_of(lesson):
            return exercises_of(lesson)[name]
    raise ValueError(f"The catalogue has no exercise called {name!r}.")
