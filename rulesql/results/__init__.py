"""The rows that an operation gives, and the formats that they are shown and stored in."""

from rulesql.results.report import Report
from rulesql.results.result import Result, Row, Rule, Rules

__all__ = ["Report", "Result", "Row", "Rule", "Rules"]
