"""Repeats the GARPA paper's experiment on Groceries, and prints its figures beside the paper's.

Carvalho, Rezende and de Castro, "Obtaining and evaluating generalized association rules", ICEIS 2007.
"""

import argparse
import sys

import rulesql
from benchmarks.datasets import Missing, public
from benchmarks.report import table

_SIDES = ("lhs", "rhs", "both")
# Table 1 for DS-2, which is Groceries: percentages for each side. The paper prints only these two measures.
_TABLE_1 = {
    ("added_value", 1): (2.07, 77.10, 33.33),
    ("added_value", 2): (2.02, 84.47, 38.11),
    ("collective_strength", 1): (72.73, 52.80, 68.21),
    ("collective_strength", 2): (73.28, 54.79, 73.48),
}
# Table 2: the side on which each measure does best. The paper finds no pattern for j_measure.
_TABLE_2 = dict.fromkeys(
    ("collective_strength", "cosine", "phi", "jaccard", "kappa", "lift", "mutual_information",
     "leverage"), "lhs"
) | dict.fromkeys(
    ("added_value", "certainty", "confidence", "conviction", "gini", "klosgen", "goodman_kruskal_lambda",
     "laplace", "odds_ratio", "yule_q", "yule_y"), "rhs"
)  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.garpa", description=__doc__)
    parser.add_argument("--min-support", default="0.5%")
    parser.add_argument("--min-confidence", default="0.5%")
    thresholds = vars(parser.parse_args())
    with rulesql.open(
        public("groceries.parquet"), transaction="tid", item="item", taxonomy=public("groceries_taxonomy.csv")
    ) as data:
        quality = data.quality(**thresholds)
        rollups = {(levels, side): data.rollup(side=side, levels=levels, **thresholds)
                   for levels in (1, 2) for side in _SIDES}  # fmt: skip

    print(f"Groceries, {quality.report.thresholds}.")
    print("The paper gives neither its thresholds nor its taxonomies; this is the taxonomy from arules.\n")
    mined = sum(len(rule.sources) for rule in rollups[1, "both"])
    print(f"## Rules left of {mined:,}\n")
    print(table(["Levels", *_SIDES], [[n, *(f"{len(rollups[n, s]):,}" for s in _SIDES)] for n in (1, 2)]))

    print("## Table 1: generalized rules that equal or beat 90% of their sources (the paper's in brackets)\n")
    print(table(["Measure", "Levels", *_SIDES], map(_table_1_row, quality)))

    print("## Table 2: the best side\n")
    best = {row["measure"]: row for row in quality.report.tables["best_sides"].to_pylist()}
    print(table(["Measure", "Paper", "Here", "Wins", "Reproduces"], map(_table_2_row, best.values())))
    same = sum(best[measure]["side"] == side for measure, side in _TABLE_2.items())
    print(f"The best side is the paper's for {same} of its {len(_TABLE_2)} measures.\n")

    print("## Figure 2: added_value, rhs, 1 level\n")
    bins = [
        (f"{row['bin'] / 10:.1f} to {(row['bin'] + 1) / 10:.1f}", row["rules"], _percent(row["share"]))
        for row in quality.report.tables["histograms"].to_pylist()
        if (row["measure"], row["side"], row["levels"]) == ("added_value", "rhs", 1)
    ]
    print(table(["Sources equalled or beaten", "Rules", "Share"], bins))


def _table_1_row(row) -> list[object]:
    cells = [_percent(row[side]) for side in _SIDES]
    if paper := _TABLE_1.get((row.measure, row.levels)):
        cells = [f"{cell} ({printed:.1f}%)" for cell, printed in zip(cells, paper, strict=True)]
    return [row.measure, row.levels, *cells]


def _table_2_row(row: dict) -> list[str]:
    paper = _TABLE_2.get(row["measure"])
    reproduces = "" if not paper else "yes" if paper == row["side"] else "**no**"
    return [
        row["measure"],
        paper or "none",
        row["side"],
        f"{row['wins']} of {row['comparisons']}",
        reproduces,
    ]


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


if __name__ == "__main__":
    try:
        main()
    except (Missing, rulesql.RuleSQLError) as error:
        sys.exit(str(error))
