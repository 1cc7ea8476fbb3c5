"""One look for every figure. Colours are safe for colour-blind readers, and a group keeps its colour throughout."""

import html
import math
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from subtyper.findings import Findings
from subtyper.present.catalogue import Plot, View

INK, MUTED, FAINT, MISSING = "#1f2933", "#5f6b76", "#e4e8ec", "#9aa3ab"
ACCENT, CONTRAST = "#0072b2", "#d55e00"

# Okabe and Ito's colours, then Paul Tol's.
GROUP_COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933", "#882255", "#777777",
    "#44aa99", "#ddcc77", "#aa4499", "#117733", "#663333",
)  # fmt: skip
# Annotations have colours of their own, so that a level is not mistaken for a group.
LEVEL_COLOURS = (
    "#364b9a", "#ee8866", "#44bb99", "#eedd88", "#994455", "#99ddff", "#225522", "#ffaabb", "#aaaa00", "#9970ab",
    "#222222", "#bbbbbb",
)  # fmt: skip
SEQUENTIAL = [[0, "#ffffff"], [0.25, "#c6dbef"], [0.5, "#6baed6"], [0.75, "#2171b5"], [1, "#08306b"]]
DIVERGING = [[0, "#2166ac"], [0.25, "#80b6d6"], [0.5, "#f7f7f7"], [0.75, "#f09c7b"], [1, "#b2182b"]]

LEGEND_BELOW = {"orientation": "h", "x": 0, "xanchor": "left", "y": 0, "yref": "container", "yanchor": "bottom"}
FRAME: Plot = {"type": "rect", "xref": "x domain", "yref": "y domain", "x0": 0, "x1": 1, "y0": 0, "y1": 1}
TOP_MARGIN, NOTE_LINE, SCALE_HEIGHT = 24, 16, 110
PHONE_WIDTH, SHORTEST_NAME, TITLE_LINE = 600, 14, 45

_room: ContextVar[float] = ContextVar("room_for_names", default=1.0)


@contextmanager
def room_for_names(view: View) -> Iterator[None]:
    """While a figure is drawn, `text` shortens names less (never, for a journal) or more (on a phone)."""
    token = _room.set(math.inf if view.journal else 0.35 if is_narrow(view) else 1.0)
    try:
        yield
    finally:
        _room.reset(token)


def is_narrow(view: View) -> bool:
    return not view.journal and view.width is not None and view.width < PHONE_WIDTH


def group_names(result: Findings, k: int) -> list[str]:
    """For legends and axes: the user's name for each group, or "Group 1", "Group 2", ..."""
    return texts(result.display.group_titles(k), 24)


def group_labels(result: Findings, k: int) -> list[str]:
    """The same under a heading that says "Group": the user's name for each, or its number."""
    return texts((result.display.names.get(k, {}).get(group, group) for group in range(1, k + 1)), 24)


def group_colour(group: int) -> str:
    """The colour of a group, numbered from 1."""
    return GROUP_COLOURS[(group - 1) % len(GROUP_COLOURS)]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def stepped(colours: Iterable[str]) -> Plot:
    """Heatmap settings that paint the values 0, 1, 2, ... in these colours."""
    steps = list(colours)
    scale = [[(index + edge) / len(steps), colour] for index, colour in enumerate(steps) for edge in (0, 1)]
    return {"colorscale": scale, "zmin": -0.5, "zmax": len(steps) - 0.5, "showscale": False}


def text(value: object, most: int = 60) -> str:
    """A user's text, shortened in the middle, in a form that Plotly reads as neither markup, template nor TeX."""
    words = " ".join(str(value).split())
    if len(words) > (room := max(most * _room.get(), SHORTEST_NAME)):
        most = int(room)
        start = most - 4 if _room.get() < 1 else most // 3
        words = f"{words[:start]}…{words[start + 1 - most :]}"
    return html.escape(words, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def texts(values: Iterable[object], most: int = 60) -> list[str]:
    return [text(value, most) for value in values]


def axis_title(name: str) -> str:
    """A user's text, on as many lines as the side of a plot needs."""
    return "<br>".join(textwrap.wrap(text(name, 2 * TITLE_LINE), TITLE_LINE, break_long_words=False))


def axis(title: str = "", **settings: Any) -> Plot:
    """An axis of numbers. Names go in by `named_ticks`: as values, Plotly would read them as numbers or dates."""
    return {
        "type": "linear",
        "title": {"text": title, "standoff": 10, "font": {"size": 13}},
        "showline": True,
        "linecolor": INK,
        "ticks": "outside",
        "ticklen": 4,
        "tickcolor": INK,
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        **settings,
    }


def bare_axis(**settings: Any) -> Plot:
    return axis(**{"showline": False, "ticks": "", "ticklabelstandoff": 3, **settings})


def named_ticks(positions: Iterable[float], names: Iterable[str]) -> Plot:
    """Axis settings. The names, already passed through `text`, also stand for %{x} or %{y} in a hover label."""
    return {"tickmode": "array", "tickvals": list(positions), "ticktext": list(names)}


def k_axis(ks: list[int], **settings: Any) -> Plot:
    ticks = {"tick0": ks[0], "dtick": 1 + len(ks) // 16, "range": [ks[0] - 0.5, ks[-1] + 0.5]}
    return axis("Number of groups, k", **ticks, **settings)


def row_axis(names: Iterable[object]) -> Plot:
    """A user's names, from the top down."""
    labels = texts(names, 36)
    return bare_axis(range=[len(labels) - 0.5, -0.5], tickfont={"size": 10}, **named_ticks(range(len(labels)), labels))


def colour_bar(title: str, **settings: Any) -> Plot:
    place = {"x": 1.02, "xanchor": "left", "y": 1, "yanchor": "top", "lenmode": "pixels", "len": SCALE_HEIGHT}
    look = {"title": {"text": title, "font": {"size": 11, "weight": "bold"}}, "tickfont": {"size": 10}}
    return place | look | {"thickness": 12, "outlinewidth": 0.5, "outlinecolor": MUTED, "ypad": 4, **settings}


def line(x: Any, y: Any, name: str, colour: str = ACCENT, **settings: Any) -> Plot:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": x,
        "y": y,
        "name": name,
        "line": {"color": colour, "width": 2},
        "marker": {"color": colour, "size": 7},
        "hovertemplate": "%{x}: %{y:.4~g}",
        "cliponaxis": False,
        **settings,
    }


def rule(*, x: float | None = None, y: float | None = None, axes: str = "") -> Plot:
    """A dotted line across a panel, as a shape. `axes` is the panel's suffix: "" for x and y, "2" for x2 and y2."""
    along, across, at = ("x", "y", x) if y is None else ("y", "x", y)
    return {
        "type": "line",
        "layer": "below",
        "line": {"color": MUTED, "width": 1, "dash": "dot"},
        f"{along}ref": f"{along}{axes}",
        f"{along}0": at,
        f"{along}1": at,
        f"{across}ref": f"{across}{axes} domain",
        f"{across}0": 0,
        f"{across}1": 1,
    }


def panels(pairs: list[tuple[Plot, Plot]]) -> Plot:
    """Layout for pairs of an x and a y axis, side by side. Traces of the i-th panel take `on_panel(i)`."""
    columns = 2 if len(pairs) == 4 else min(len(pairs), 3)
    grid = {
        "rows": -(-len(pairs) // columns),
        "columns": columns,
        "pattern": "independent",
        "xgap": 0.28,
        "ygap": 0.3,
    }
    layout: Plot = {"grid": grid}
    for index, (x, y) in enumerate(pairs):
        layout |= {f"xaxis{panel_suffix(index)}": x, f"yaxis{panel_suffix(index)}": y}
    return layout


def panel_suffix(index: int) -> str:
    return str(index + 1) if index else ""


def on_panel(index: int) -> Plot:
    return {"xaxis": f"x{panel_suffix(index)}", "yaxis": f"y{panel_suffix(index)}"}


def plot(data: list[Plot], *, note: str = "", height: int = 400, about: str = "", **layout: Any) -> Plot:
    """A whole figure. The note, already passed through `text` where it quotes a user, stands above the plot.

    `about` is the gene, annotation or endpoint that it shows, as the user wrote it, for the name of its file.
    """
    lines = textwrap.wrap(note, 72 if _room.get() >= 1 else 48, break_long_words=False)
    heading = {"text": "<br>".join(lines), "font": {"size": 12, "color": MUTED}, "x": 0, "y": 1}
    return {
        "data": data,
        "layout": {
            "template": {"layout": {}},
            "meta": {"subjects": [about] if about else []},
            "height": height + NOTE_LINE * len(lines),
            "title": heading | {"yanchor": "top", "pad": {"l": 8, "t": 18 if len(lines) > 1 else 8}},
            "font": {"family": "Helvetica, Arial, sans-serif", "size": 12, "color": INK},
            "paper_bgcolor": "#ffffff",
            "plot_bgcolor": "#ffffff",
            "margin": {"l": 60, "r": 20, "t": TOP_MARGIN + NOTE_LINE * len(lines), "b": 50},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "#ffffff", "font": {"color": INK}, "namelength": -1},
            "legend": {"itemsizing": "constant"} | (LEGEND_BELOW if _room.get() < 1 else {}),
            **layout,
        },
    }
