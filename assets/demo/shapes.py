"""Strokes, fills and lettering. Nothing is thinner than about three grains of sand."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import cos, radians, sin, tau

from cairo import Context

Point = tuple[float, float]


def ease(time: float, begin: float, end: float) -> float:
    """Rises smoothly from 0 at `begin` to 1 at `end`."""
    share = min(max((time - begin) / (end - begin), 0), 1)
    return share * share * (3 - 2 * share)


@contextmanager
def placed(pen: Context, at: Point, turn: float = 0, scale: float = 1) -> Iterator[None]:
    pen.save()
    pen.translate(*at)
    pen.rotate(turn)
    pen.scale(max(scale, 1e-3), max(scale, 1e-3))
    yield
    pen.restore()


def ink(pen: Context, level: float) -> None:
    pen.set_source_rgb(level, level, level)


def arc(centre: Point, radii: Point, begin: float = 0, end: float = 360) -> list[Point]:
    """Points along an ellipse. Angles are in degrees, clockwise from the right."""
    angles = (radians(begin + (end - begin) * step / 48) for step in range(49))
    return [(centre[0] + radii[0] * cos(angle), centre[1] + radii[1] * sin(angle)) for angle in angles]


def stroke(pen: Context, points: Sequence[Point], width: float) -> None:
    for point in points:
        pen.line_to(*point)
    pen.set_line_width(width)
    pen.stroke()


def fill(pen: Context, points: Sequence[Point], rounding: float = 0) -> None:
    for point in points:
        pen.line_to(*point)
    pen.close_path()
    pen.fill_preserve()
    pen.set_line_width(rounding)
    pen.stroke()


def oval(pen: Context, centre: Point, across: float, down: float) -> None:
    fill(pen, arc(centre, (across, down)))


def star(pen: Context, at: Point, size: float, turn: float) -> None:
    reaches = [size, 0.48 * size] * 5
    with placed(pen, at, turn):
        fill(pen, [(reach * sin(tau * k / 10), -reach * cos(tau * k / 10)) for k, reach in enumerate(reaches)], 2)


RING = arc((10, -10), (10, 10))
CUP = [(0, -20), *arc((8.5, -8.5), (8.5, 8.5), 180, 0)]

# Each letter's width and strokes, on a base line at 0 with an x-height of 20.
LETTERS: dict[str, tuple[float, list[list[Point]]]] = {
    " ": (4, []),
    "a": (20, [RING, [(20, -20), (20, 0)]]),
    "d": (20, [RING, [(20, -33), (20, 0)]]),
    "e": (19, [[(0, -10.5), *arc((10, -10), (10, 10), -3, -312)]]),
    "l": (0, [[(0, -33), (0, 0)]]),
    "n": (17, [[(0, -20), (0, 0)], [*arc((8.5, -11.5), (8.5, 8.5), 180, 360), (17, 0)]]),
    "o": (20, [RING]),
    "r": (9, [[(0, -20), (0, 0)], arc((10, -10), (10, 10), 180, 275)]),
    "s": (14, [arc((7, -15), (6.5, 5), -35, -270) + arc((7, -5), (7, 5), -90, 145)]),
    "t": (11, [[(3, -28), *arc((10, -7), (7, 7), 180, 80)], [(-1, -20), (11, -20)]]),
    "u": (17, [CUP, [(17, -20), (17, 0)]]),
    "y": (17, [CUP, [(17, -20), *arc((8.5, 4), (8.5, 8), 0, 140)]]),
}
LETTER_GAP = 9.5


def write(pen: Context, text: str, time: float) -> None:
    """Centred lettering. The letters pop up one by one from time 0, and then ride a wave."""
    left = -(sum(LETTERS[letter][0] + LETTER_GAP for letter in text) - LETTER_GAP) / 2
    for index, letter in enumerate(text):
        width, strokes = LETTERS[letter]
        age = time - 0.125 * index
        hop = 7 * sin(tau / 2 * ease(age, 0, 0.4)) + 1.3 * sin(tau * age)
        with placed(pen, (left + width / 2, -hop), scale=ease(age, 0, 0.2)):
            for points in strokes:
                stroke(pen, [(x - width / 2, y) for x, y in points], 5.6)
        left += width + LETTER_GAP
