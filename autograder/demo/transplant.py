"""Write one of the catalogue's wrong functions as the source of a notebook cell.

Students' processes cannot import the catalogue, so the cell carries all that the function uses.
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from copy import deepcopy
from functools import cache, partial
from types import FunctionType, ModuleType
from typing import Any

from autograder.exercise import Exercise


class CannotTransplant(Exception):
    pass


def as_answer(name: str, parameters: list[str], function: Any) -> str:
    needs: dict[str, str] = {}
    call, names = _expression(function, needs), ", ".join(parameters)
    # The catalogue's own names may hide the parameters, so those are put by first.
    lines = [f"arguments_given = [{names}]", *needs.values(), f"return ({call})(*arguments_given)"]
    module: Any = ast.parse(f"def {name}({names}): pass")
    module.body[0].body = ast.parse("\n".join(lines)).body
    return ast.unparse(module)


def _expression(value: Any, needs: dict[str, str]) -> str:
    """Source that gives `value`, once the statements that it adds to `needs` have run."""
    if isinstance(value, partial):
        needs["partial"] = "from functools import partial"
        given = [_expression(part, needs) for part in (value.func, *value.args)]
        given += [f"{name}={_expression(part, needs)}" for name, part in value.keywords.items()]
        return f"partial({', '.join(given)})"
    if isinstance(value, FunctionType) and value.__module__.startswith("autograder"):
        return _function(value, needs)
    if isinstance(value, list | tuple):
        items = "".join(f"{_expression(item, needs)}, " for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if name := getattr(value, "__name__", ""):
        home = getattr(value, "__module__", "numpy")  # older ufuncs do not say
        if getattr(sys.modules.get(home), name, None) is value:
            needs[home] = f"import {home}"
            return f"{home}.{name}"
    try:
        ast.literal_eval(repr(value).removeprefix("slice"))
    except (ValueError, SyntaxError):
        raise CannotTransplant from None
    return repr(value)


def _function(function: FunctionType, needs: dict[str, str]) -> str:
    module = sys.modules[function.__module__]
    if function.__qualname__.isidentifier():
        _require(function.__name__, module, needs)
        return function.__name__
    node = deepcopy(_node_of(function, module))
    defaults = [_expression(value, needs) for value in function.__defaults__ or ()]
    node.args.defaults = [ast.parse(text, mode="eval").body for text in defaults]
    for i, argument in enumerate(node.args.kwonlyargs):
        if argument.arg in (given := function.__kwdefaults__ or {}):
            node.args.kw_defaults[i] = ast.parse(
                _expression(given[argument.arg], needs), mode="eval"
            ).body
    enclosed = inspect.getclosurevars(function).nonlocals
    for name in sorted(_names_in(node) - set(enclosed)):
        _require(name, module, needs)
    names, values = ", ".join(enclosed), ", ".join(_expression(v, needs) for v in enclosed.values())
    if isinstance(node, ast.Lambda):
        return f"(lambda {names}: {ast.unparse(node)})({values})" if names else ast.unparse(node)
    name = f"make_{node.name}_{len(needs)}"
    maker: Any = ast.parse(f"def {name}({names}): return {node.name}")
    maker.body[0].body.insert(0, node)
    needs[name] = ast.unparse(maker)
    return f"{name}({values})"


def _node_of(function: FunctionType, module: ModuleType) -> ast.Lambda | ast.FunctionDef:
    """Several lambdas can start on one line. Ours is the innermost that holds all of its code."""
    spans = [span for span in function.__code__.co_positions() if span[3]]
    found = [
        node
        for node in ast.walk(_tree(module))
        if isinstance(node, ast.Lambda | ast.FunctionDef)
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
    if key in needs or name not in vars(module) or isinstance(vars(module)[name], Exercise):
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
        elif isinstance(statement, ast.Assign | ast.AnnAssign) and name in _targets(statement):
            yield statement, None


def _targets(statement: ast.Assign | ast.AnnAssign) -> set[str]:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return {name for target in targets for name in _names_in(target, ast.Store)}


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
