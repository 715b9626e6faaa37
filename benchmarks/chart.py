"""Ratios as bars from 1, on a logarithmic scale: to the left gensw is ahead, to the right behind."""

import math
from typing import Optional

from results import Row

OCTAVES = 3


def place(ratio: float) -> float:
    """From -1 to 1."""
    return max(-1, min(1, math.log2(ratio) / OCTAVES))


def bar(ratio: Optional[float]) -> str:
    if ratio is None:
        return ""
    cells = round(10 * place(ratio))
    return ("█" * -cells).rjust(10) + "┊" + ("▒" * cells).ljust(10)


def svg(rows: list[Row]) -> str:
    ratios = sorted((ratio, row.name) for row in rows if (ratio := row.ratio()))
    centre, half, top, pitch = 470, 270, 56, 16
    bottom = top + pitch * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="790" height="{bottom + 12}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{centre}" y="20" text-anchor="middle" font-size="14">'
        "Time on gensw ÷ time on the faster peer (less is better)</text>",
    ]
    for octave in range(-OCTAVES, OCTAVES + 1):
        x = centre + half * place(2**octave)
        parts.append(f'<path d="M{x:.0f} {top - 6}V{bottom}" stroke="{"#ddd" if octave else "#333"}"/>')
        parts.append(f'<text x="{x:.0f}" y="{top - 12}" text-anchor="middle">{2**octave:g}</text>')
    for index, (ratio, name) in enumerate(ratios):
        y, end = top + pitch * index + pitch // 2, centre + half * place(ratio)
        colour, anchor, gap = ("#2a7ab9", "end", -4) if ratio < 1 else ("#d9822b", "start", 4)
        parts.append(f'<text x="10" y="{y + 4}">{name}</text>')
        parts.append(f'<path d="M{centre} {y}H{end:.1f}" stroke="{colour}" stroke-width="{pitch - 4}"/>')
        parts.append(f'<text x="{end + gap:.1f}" y="{y + 4}" text-anchor="{anchor}">{ratio:.2f}</text>')
    return "\n".join(parts + ["</svg>\n"])
