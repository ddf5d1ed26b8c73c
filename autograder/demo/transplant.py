"""Write one of the catalogue's wrong functions as the source of a notebook cell.

Students' processes cannot import the catalogue, so the cell carries all that the function uses.
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache, partial
from types import FunctionType, ModuleType
from typing import Any


class CannotTransplant(Exception):
    pass


def as_answer(name: str, parameters: list[str], function: Any) -> str:
    needs: dict[str, str] = {}
    call = f"({_expression(function, needs)})({', '.join(parameters)})"
    module: Any = ast.parse(f"def {name}({', '.join(parameters)}): pass")
    module.body[0].body = ast.parse("\n".join([*needs.values(), f"return {call}"])).body
    return ast.unparse(module)


def _expression(value: Any, needs: dict[str, str]) -> str:
    """Source that gives `value`, once the statements that it adds to `needs` have run."""
    if isinstance(value, partial):
        needs["partial"] = "from functools import partial"
        given = [_expression(part, needs) for part in (value.func, *value.args)]
        given += [f"{name}={_expression(part, needs)}" for name, part in value.keywords.items()]
        return f"partial({', '.join(given)})"
    if not isinstance(value, FunctionType):
        try:
            ast.literal_eval(repr(value))
        except (ValueError, SyntaxError):
            raise CannotTransplant from None
        return repr(value)
    module = sys.modules[value.__module__]
    if value.__qualname__.isidentifier():
        _require(value.__name__, module, needs)
        return value.__name__
    node = _lambda_of(value, module)
    enclosed = inspect.getclosurevars(value).nonlocals
    for name in sorted(_names_in(node) - set(enclosed)):
        _require(name, module, needs)
    if not enclosed:
        return ast.unparse(node)
    values = ", ".join(_expression(part, needs) for part in enclosed.values())
    return f"(lambda {', '.join(enclosed)}: {ast.unparse(node)})({values})"


def _lambda_of(function: FunctionType, module: ModuleType) -> ast.Lambda:
    """The innermost lambda whose body holds every instruction of the function."""
    spans = [p for p in function.__code__.co_positions() if p[3]]
    found = [
        node
        for node in ast.walk(_tree(module))
        if isinstance(node, ast.Lambda)
        and node.lineno == function.__code__.co_firstlineno
        and all(
            (node.lineno, node.col_offset) <= (line, start)
            and (end_line, end) <= (node.end_lineno, node.end_col_offset)  # type: ignore[operator]
            for line, end_line, start, end in spans
        )
    ]
    if not found:
        raise CannotTransplant
    return found[-1]


def _require(name: str, module: ModuleType, needs: dict[str, str]) -> None:
    """Add the statement of `module` that defines `name`, after those that it needs in turn."""
    key = f"{module.__name__}.{name}"
    if key in needs or type(getattr(module, name, None)).__name__ == "Exercise":
        return
    for statement, alias in _definitions(_tree(module), name):
        needs[key] = ""
        if isinstance(statement, ast.ImportFrom) and alias:
            if str(statement.module).startswith("autograder"):
                _require(alias.name, sys.modules[str(statement.module)], needs)
                continue
            statement = ast.ImportFrom(statement.module, [alias], 0)
        for used in sorted(_names_in(statement)):
            _require(used, module, needs)
        del needs[key]
        needs[key] = ast.unparse(statement)


def _definitions(tree: ast.Module, name: str) -> Iterator[tuple[ast.stmt, ast.alias | None]]:
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                if (alias.asname or alias.name.partition(".")[0]) == name:
                    yield statement, alias
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            if statement.name == name:
                yield statement, None
        elif name in _names_in(statement, ast.Store):
            yield statement, None


def _names_in(node: ast.AST, use: type = ast.Load) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


@cache
def _tree(module: ModuleType) -> ast.Module:
    """The module, less the annotations of its functions."""
    tree = ast.parse(inspect.getsource(module))
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return tree
