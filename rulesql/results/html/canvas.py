"""What all plots share: their colours, text that stays text, and SVG that a page can restyle for the dark."""

import io
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from rulesql.printable import printable

# result.css finds the first three by value, and swaps them for those of the page's theme.
INK, MUTED, LINE = "#1c2430", "#5d6878", "#dde2ea"
BLUE, ORANGE, GREEN = "#3d7fe0", "#e8833a", "#2fa886"
PERCENT = FuncFormatter(lambda share, _: f"{share * 100:.4g}%")

_STYLE = {
    "axes.axisbelow": True,
    "axes.edgecolor": LINE,
    "axes.labelcolor": MUTED,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9.5,
    "grid.color": LINE,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "rulesql",  # the same result gives the same bytes
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": LINE,
    "xtick.labelcolor": MUTED,
    "ytick.color": LINE,
    "ytick.labelcolor": MUTED,
}
_SETTINGS = threading.RLock()  # matplotlib's are global, and the explorer has threads


@contextmanager
def styled() -> Iterator[None]:
    with _SETTINGS, matplotlib.style.context(["default", _STYLE]):
        yield


class Plot(Figure):
    """A matplotlib figure, with a title and a caption for the page that shows it."""

    def __init__(self, title: str, caption: str, height: float, wide: bool = False) -> None:
        super().__init__(figsize=(12.8 if wide else 6.4, height), layout="constrained")
        self.title, self.caption, self.wide = title, caption, wide

    def svg(self) -> str:
        text = io.StringIO()
        with styled(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")  # the browser has fonts
            unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
            self.savefig(text, format="svg", dpi=150, transparent=True, metadata=unsigned)
        return "<svg" + text.getvalue().partition("<svg")[2]

    def _repr_html_(self) -> str:
        return f'<div style="background: white; width: fit-content">{self.svg()}</div>'


def clipped(text: str, most: int) -> str:
    """Cut in the middle, as the end of `column=value` and of a rule says the most."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[most // 2 + 1 - most :]}"


def label_rows(axes: Axes, labels: Sequence[str], measure: str, longest: int = 44) -> None:
    """Give the axes a row for each label, from the top down, against a share."""
    axes.set(xlabel=measure, ylim=(len(labels) - 0.4, -0.6))
    axes.set_yticks(range(len(labels)), [clipped(label, longest) for label in labels], color=INK, parse_math=False)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_formatter(PERCENT)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x")


def height_for(rows: int) -> float:
    return 0.9 + 0.26 * max(rows, 3)
