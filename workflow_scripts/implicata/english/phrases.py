"""Counts and lists within a sentence."""

from collections.abc import Sequence


def counted(count: int, plural: str) -> str:
    return f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"


def listed(words: Sequence[str], conjunction: str = "and", most: int = 0) -> str:
    if 0 < most < len(words):
        words = [*words[:most], f"{len(words) - most:,} more"]
    *rest, last = words
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def in_words(count: int) -> str:
    """As in "124 million" and "1.4 billion"."""
    rounded = float(f"{count:.3g}")
    for unit, name in ((1e9, "billion"), (1e6, "million")):
        if rounded >= unit:
            return f"{rounded / unit:g} {name}"
    return f"{count:,}"
