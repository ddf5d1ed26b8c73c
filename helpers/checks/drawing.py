"""Check a plot by what is on it, whichever matplotlib calls put it there."""

from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes


def draw_offscreen(function: Callable[..., Any], *arguments: Any) -> dict[str, Any]:
    """Call `function`, and describe the first plot that it draws on."""
    before = set(plt.get_fignums())
    plt.figure()
    try:
        with patch.object(plt, "show"):  # showing a figure would close it
            function(*arguments)
        figures = [plt.figure(number) for number in plt.get_fignums() if number not in before]
        drawn = [axes for figure in figures for axes in figure.axes if axes.has_data()]
        return _describe(drawn[0] if drawn else plt.gca())
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)


def _describe(axes: Axes) -> dict[str, Any]:
    points = [xy for dots in axes.collections for xy in np.asarray(dots.get_offsets())]
    joined = False
    for line in axes.lines:
        xy = np.asarray(line.get_xydata())
        if len(xy) != 2:  # two points make a guide line
            points.extend(xy)
            joined |= len(xy) > 2 and line.get_linestyle() != "None" and line.get_linewidth() > 0
    return {"points": points, "joined": joined, "labels": [axes.get_xlabel(), axes.get_ylabel()]}


def scatter_properties(parts: dict[str, Any], x: np.ndarray, y: np.ndarray) -> dict[str, Any]:
    """What a labelled scatter plot of the dam's data must show."""
    plot = parts["plot"]
    drawn = {tuple(np.round(point, 6)) for point in plot["points"]}
    across, up = (label.lower().strip() for label in plot["labels"])
    return {
        "something is drawn": bool(drawn),
        "x is across and y is up": drawn == set(zip(x.round(6), y.round(6))),
        "the points are joined": plot["joined"],
        "both axes are labelled": bool(across and up),
        "the horizontal label has its unit": _is_length(across),
        "the vertical label has its unit": _is_flow(up),
        "the labels are swapped": _is_flow(across) and _is_length(up),
    }


def _is_length(label: str) -> bool:
    return "cm" in label or "centimet" in label


def _is_flow(label: str) -> bool:
    return "cm" not in label and any(s in label for s in ("/", "per s", "s⁻", "s^", "s$"))
