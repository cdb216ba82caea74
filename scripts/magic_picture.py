"""Draws the semi-magic tours in the ledger, up to symmetry and reversal, as one SVG picture."""

import argparse
import sys
from itertools import pairwise
from pathlib import Path

from magic_classes import LEDGER, PUBLISHED, ROOT, Grid, distinct_tours, kind, load

PICTURE = ROOT / "testdata" / "magic_tours" / "tours.svg"
COLOURS = {"closed": "#1f3a5f", "open": "#8c2f1b"}
TOURS_IN_A_ROW = 10
# Lengths are in squares. A tile is a board and the gap after it.
TILE = 9
HEADING = 4
PIXELS_A_SQUARE = 10


def draw_tour(tour: Grid, left: int, top: int) -> str:
    """One board. A dot marks 1 and a ring 64, since closed tours can differ in those alone."""
    squares = [divmod(tour.index(number), 8) for number in range(1, 65)]
    centres = [(left + col + 0.5, top + row + 0.5) for row, col in squares]
    moves = "".join(f"{b[1] - a[1]:+}{b[0] - a[0]:+}" for a, b in pairwise(squares))
    (x, y), (end_x, end_y) = centres[0], centres[-1]
    colour = COLOURS[kind(tour)]
    return (
        f'<g stroke="{colour}">'
        f'<rect x="{left}" y="{top}" width="8" height="8" fill="#f7f1e3" stroke="none"/>'
        f'<path d="M{x} {y}l{moves}" fill="none"/>'
        f'<circle cx="{x}" cy="{y}" r=".25" fill="{colour}"/>'
        f'<circle cx="{end_x}" cy="{end_y}" r=".25" fill="white"/></g>'
    )


def draw(tours: list[Grid]) -> str:
    parts, top = [], 0
    for label, published in PUBLISHED.items():
        shown = [tour for tour in tours if kind(tour) == label]
        top += HEADING
        heading = f"{len(shown)} of the {published} {label} tours"
        parts.append(f'<text x="1" y="{top - 1}" fill="{COLOURS[label]}">{heading}</text>')
        for start in range(0, len(shown), TOURS_IN_A_ROW):
            row = shown[start : start + TOURS_IN_A_ROW]
            parts += [draw_tour(tour, 1 + TILE * col, top) for col, tour in enumerate(row)]
            top += TILE
    width, height = 1 + TILE * TOURS_IN_A_ROW, top + 1
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
            f' width="{PIXELS_A_SQUARE * width}" height="{PIXELS_A_SQUARE * height}"'
            ' font-family="sans-serif" font-size="1.8" stroke-width=".1" stroke-linejoin="round">',
            f"<title>{len(tours)} semi-magic knight's tours of 8x8</title>",
            f'<rect width="{width}" height="{height}" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ledger", nargs="?", type=Path, default=LEDGER, help="the finished classes")
    parser.add_argument("--output", type=Path, help="by default, the statement's picture")
    args = parser.parse_args()
    if args.output is None and args.ledger.resolve() != LEDGER:
        parser.error("another ledger needs --output, so that the statement keeps its picture")
    output = args.output or PICTURE
    tours = distinct_tours(load(args.ledger).values())
    output.write_text(draw(tours), newline="\n")
    print(f"{output}: {len(tours)} tours")


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
