"""Bar charts: items, sizes of transactions, contributions to concepts, and the quality histograms."""

from collections import defaultdict
from itertools import islice
from math import ceil

import pyarrow as pa
import pyarrow.compute as pc
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from rulesql.results.grid import row_dicts, spell
from rulesql.results.html.canvas import BLUE, GREEN, ORANGE, PERCENT, Plot, clipped, height_for, label_rows
from rulesql.results.html.columns import leaves_of
from rulesql.results.report import Report

_MOST_BARS = 15
_CONCEPTS, _LEAVES, _RULES_SEARCHED = 3, 8, 200
_SIDES = {"lhs": BLUE, "rhs": ORANGE, "both": GREEN}
_PANELS_ACROSS = 5


def support(table: pa.Table) -> Plot:
    rows = list(row_dicts(table.slice(0, _MOST_BARS)))
    name = "item" if "item" in table.column_names else "items"
    plot = Plot("The commonest", "The share of all transactions that hold each.", height_for(len(rows)))
    _bars(plot.add_subplot(), [(spell(name, row[name]), row["support"]) for row in rows], "support")
    return plot


def recommended(table: pa.Table) -> Plot:
    counts = table.group_by("item").aggregate([([], "count_all")])
    rows = list(row_dicts(counts.sort_by([("count_all", "descending"), ("item", "ascending")])[:_MOST_BARS]))
    plot = Plot("Most recommended", "Each item's share of all the recommendations.", height_for(len(rows)))
    _bars(plot.add_subplot(), [(row["item"], row["count_all"] / len(table)) for row in rows], "share")
    return plot


def sizes(table: pa.Table) -> Plot:
    plot = Plot("Sizes of transactions", "How many transactions have each number of items.", height_for(_MOST_BARS))
    axes = plot.add_subplot(xlabel="items", ylabel="transactions")
    axes.bar(table["size"].to_pylist(), table["transactions"].to_pylist(), color=BLUE)
    axes.locator_params(integer=True, min_n_ticks=1)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y")
    return plot


def contributions(table: pa.Table, report: Report) -> Plot | None:
    concepts = dict(islice(leaves_of(report, table.slice(0, _RULES_SEARCHED)).items(), _CONCEPTS))
    if not concepts:
        return None
    caption = "The main items of the top concepts, as a share of the transactions that hold the concept."
    rows = min(_LEAVES, max(map(len, concepts.values())))
    plot = Plot("Contributions", caption, height_for(rows + 1), wide=True)
    for place, (concept, leaves) in enumerate(concepts.items(), 1):
        axes = plot.add_subplot(1, len(concepts), place)
        axes.set_title(clipped(concept, 30), loc="left", fontsize=10, fontweight="bold")
        _bars(axes, [(leaf["leaf"], leaf["share"] or 0.0) for leaf in leaves[:_LEAVES]], "share", longest=26)
        axes.set(xlim=(0, 1), ylim=(rows - 0.4, -0.6), xticks=[0, 0.5, 1])  # alike, so that the panels compare
    return plot


def histograms(table: pa.Table, levels: int) -> Plot:
    """The GARPA paper's Figure 2, with a panel for each measure."""
    shares: dict[str, dict[str, list[float]]] = defaultdict(lambda: {side: [0.0] * 10 for side in _SIDES})
    for row in row_dicts(table.filter(pc.equal(table["levels"], levels))):
        shares[row["measure"]][row["side"]][row["bin"]] = row["share"] or 0
    down = ceil(len(shares) / _PANELS_ACROSS)
    caption = "Bars to the right are general rules that equal or beat most of their sources on that measure."
    plot = Plot(f"Quality, {levels} level{'s' * (levels != 1)} up", caption, 0.9 + 1.5 * down, wide=True)
    panels = plot.subplots(down, _PANELS_ACROSS, sharex=True, sharey=True).flat
    for axes, (measure, sides) in zip(panels, shares.items(), strict=False):
        for place, (side, colour) in enumerate(_SIDES.items()):
            # One outline for ten bars, as six hundred separate ones are slow to draw.
            edges = [tenth / 10 + 0.008 + 0.028 * (place + end) for tenth in range(10) for end in (0, 1)]
            heights = [height for share in sides[side] for height in (share, 0)][:-1]
            axes.stairs(heights, edges, fill=True, color=colour, linewidth=0)
        axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        axes.set_title(measure.replace("_", " "), loc="left", fontsize=10)
        axes.xaxis.set_major_formatter(PERCENT)
        axes.yaxis.set_major_formatter(PERCENT)
        axes.grid(axis="y")
    key = [Patch(color=colour, label=f"{side} generalized") for side, colour in _SIDES.items()]
    plot.legend(handles=key, loc="outside upper right", ncols=len(key))
    plot.supxlabel("share of its sources that a general rule equals or beats", fontsize=10)
    plot.supylabel("share of general rules", fontsize=10)
    return plot


def _bars(axes: Axes, rows: list[tuple[str, float]], measure: str, longest: int = 44) -> None:
    labels, shares = zip(*rows, strict=True)
    label_rows(axes, labels, measure, longest)
    bars = axes.barh(range(len(rows)), shares, height=0.62, color=BLUE)
    axes.bar_label(bars, [spell("share", share) for share in shares], padding=4)
    axes.margins(x=0.2)
