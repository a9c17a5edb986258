"""Each part's tables, and their one place in the manual."""

from collections.abc import Iterable, Iterator, Sequence

from harness.binary import ROOT


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """The columns between the first and the last hold numbers."""
    yield _line(header)
    yield _line(["---", *["---:"] * (len(header) - 2), "---"])
    yield from map(_line, rows)


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def record(part: str, lines: Sequence[str]) -> None:
    page = ROOT / ("assets/model-card.md" if part == "accuracy" else "docs/performance.md")
    opening, closing = f"<!-- make bench: {part} -->", "<!-- end -->"
    before, rest = page.read_text().split(opening)
    page.write_text("\n".join([before + opening, *lines, "", rest[rest.index(closing) :]]))
