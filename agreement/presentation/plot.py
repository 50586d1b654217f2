"""Where the plot of a comparison puts each figure and its interval. The template draws it."""

import math

from msgspec import Struct

from agreement.presentation.summary import Headline

WIDTH, RIGHT, TOP, ROW = 920, 730, 12, 21
LETTER = 7.5  # room for one character of a layer's name
SHORTEST, LONGEST = 26, 44  # characters for which there is room


class Plot(Struct, frozen=True):
    lowest: float
    groups: list[tuple[str, int]]  # each with its y
    rows: list[tuple[Headline, int]]
    height: int
    letters: int
    width: int = WIDTH

    def x(self, value: float) -> float:
        left = (self.letters + 2) * LETTER
        return round(left + (RIGHT - left) * (max(value, self.lowest) - self.lowest) / (1 - self.lowest), 1)

    @property
    def ticks(self) -> list[float]:
        return [fifth / 5 for fifth in range(round(self.lowest * 5), 6)]


def plot(layers: list[Headline]) -> Plot | None:
    """None when no layer has a figure. The axis starts at 0, or lower if a figure needs it, but never below −1."""
    shown = [layer for layer in layers if layer.cell.value is not None]
    groups: dict[str, int] = {}
    rows, y = [], TOP
    for layer in shown:
        if layer.group not in groups:
            y = groups[layer.group] = y + ROW + 6
        y += ROW
        rows.append((layer, y))
    values = [value for layer in shown for value in (layer.cell.value or 0, *(layer.cell.interval or ()))]
    lowest = max(-1, math.floor(min([0, *values]) * 5) / 5)
    letters = min(LONGEST, max([SHORTEST, *(len(layer.name) for layer in shown)]))
    return Plot(lowest, list(groups.items()), rows, y + 2 * ROW, letters) if shown else None
