"""The loss and orthogonality curves: Bokeh plots that training streams into."""

from collections.abc import Sequence
from typing import Any

from bokeh.models import BasicTicker, ColumnDataSource, DataRange1d, Grid, Line, LinearAxis, Plot, Range1d

from ...kernels.gcn.recipes import CLASSIFIER
from ...kernels.steps import Progress

#: Every fifth epoch is as smooth as the eye can tell, and a fifth of the messages.
EVERY = 5
#: Each stands out on the light page and on the dark one.
COLORS = {"muted": "#85817a", "exposed": "#dd5a2e", "missed": "#2f86bd"}


def _plot(*lines: tuple[ColumnDataSource, str, str]) -> Plot:
    """The page's CSS colors the axes. The plot has no tool that could trap a touch."""
    plain: dict[str, Any] = {"background_fill_color": None, "border_fill_color": None, "outline_line_color": None}
    ranges = {"x_range": Range1d(start=0, end=CLASSIFIER.epochs), "y_range": DataRange1d(start=0, range_padding=0.2)}
    plot = Plot(height=150, sizing_mode="stretch_width", toolbar_location=None, min_border_right=14, **ranges, **plain)
    text: dict[str, Any] = {"major_label_text_font": "'Source Sans 3'"}
    text |= {"major_label_text_font_size": "13px", "major_tick_line_color": None, "minor_tick_line_color": None}
    levels = BasicTicker(desired_num_ticks=3)
    plot.add_layout(LinearAxis(ticker=BasicTicker(desired_num_ticks=4), **text), "below")
    plot.add_layout(LinearAxis(ticker=levels, axis_line_color=None, **text), "left")
    plot.add_layout(Grid(dimension=1, ticker=levels))
    for source, color, dash in lines:
        style: dict[str, Any] = {"line_color": COLORS[color], "line_dash": dash, "line_width": 2.5}
        plot.add_glyph(source, Line(x="x", y="y", **style))
    return plot


class Curves:
    def __init__(self) -> None:
        self.sources = {
            name: ColumnDataSource({"x": [], "y": []}) for name in ("classifier", "attacker", "orthogonality")
        }
        self.steps: list[Progress] = []
        self.plots = {
            "loss": _plot(
                (self.sources["classifier"], "muted", "solid"), (self.sources["attacker"], "exposed", "dashed")
            ),
            "orthogonality": _plot((self.sources["orthogonality"], "missed", "solid")),
        }

    def clear(self) -> None:
        self.steps = []
        for source in self.sources.values():
            source.data = {"x": [], "y": []}

    def extend(self, steps: Sequence[Progress]) -> None:
        self.steps += steps
        drawn = [step for step in steps if step.epoch == 1 or step.epoch % EVERY == 0]
        points = {name: [(s.epoch, s.loss) for s in drawn if s.stage == name] for name in ("classifier", "attacker")}
        points["orthogonality"] = [(s.epoch, s.orthogonality) for s in drawn if s.orthogonality is not None]
        for name, found in points.items():
            if found:
                self.sources[name].stream({"x": [x for x, _ in found], "y": [y for _, y in found]})
