"""The limits on one call, and the refusals that name them."""

from dataclasses import dataclass

from rulesql.errors import LimitError

MAX_CANDIDATES = 200_000_000
MAX_RESULTS = 10_000_000
_ADVICE = (
    "Raise the minimum support, ask for shorter rules (--max-length, -k), or narrow the items (--only, --exclude)."
)


@dataclass(frozen=True)
class Limits:
    candidates: int = MAX_CANDIDATES
    results: int = MAX_RESULTS

    def check_candidates(self, count: float) -> None:
        if count > self.candidates:
            raise LimitError(
                f"One level has {_amount(count)} candidates, past the limit of {self.candidates:,}.\n"
                f"{_ADVICE}\n--max-candidates raises the limit."
            )

    def check_results(self, count: float, what: str) -> None:
        if count > self.results:
            raise LimitError(
                f"This gives at least {_amount(count)} {what}, past the limit of {self.results:,}.\n"
                f"{_ADVICE}\n--max-results raises the limit."
            )


def _amount(count: float) -> str:
    return f"{int(count):,}" if count < 10**15 else f"10^{len(str(int(count))) - 1}"
