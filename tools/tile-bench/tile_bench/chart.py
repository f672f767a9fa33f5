"""A grouped bar chart, as SVG."""

from dataclasses import dataclass
from html import escape

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#999999")
_WIDTH, _LABELS, _LONGEST_BAR, _TOP, _BAR, _GAP = 720, 200, 460, 62, 15, 10


@dataclass(frozen=True)
class Chart:
    title: str
    groups: dict[str, dict[str, float]]  # label, then series, to value

    def to_svg(self) -> str:
        series = list(dict.fromkeys(name for bars in self.groups.values() for name in bars))
        colours = dict(zip(series, _COLOURS, strict=False))
        scale = _LONGEST_BAR / max(max(bars.values()) for bars in self.groups.values())
        shapes = [_text(12, 22, self.title, 'font-size="15" font-weight="bold"')]
        x = 12
        for name, colour in colours.items():
            shapes += [_bar(x, 35, _BAR - 2, colour), _text(x + 18, 46, name)]
            x += 36 + 7 * len(name)
        y = _TOP
        for label, bars in self.groups.items():
            middle = y + len(bars) * _BAR / 2 + 3
            shapes.append(_text(_LABELS - 8, middle, label, 'text-anchor="end"'))
            for name, value in bars.items():
                shapes.append(_bar(_LABELS, y, value * scale, colours[name]))
                shapes.append(_text(_LABELS + value * scale + 5, y + 11, f"{value:.0f}"))
                y += _BAR
            y += _GAP
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{y}" '
                f'viewBox="0 0 {_WIDTH} {y}" font-family="sans-serif" font-size="12">',
                '<rect width="100%" height="100%" fill="white"/>',
                *shapes,
                "</svg>\n",
            ]
        )


def _bar(x: float, y: float, length: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{length:.1f}" height="{_BAR - 2}" fill="{colour}"/>'


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'
