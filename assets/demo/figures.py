"""The cast, each drawn about the origin, with y down."""

from math import cos, pi, pow, sin, sqrt, tau

from cairo import Context

from shapes import Point, arc, fill, ink, oval, placed, stroke


def hourglass(pen: Context, run_out: float) -> None:
    """`run_out` is the share of the sand that has fallen."""
    def half_width(y: float) -> float:
        return 7 + 37 * pow(sin(min(abs(y) / 50, 1.25) * pi / 2), 1.3)

    def between(top: float, bottom: float) -> list[Point]:
        levels = [top + (bottom - top) * step / 30 for step in range(31)]
        return [(half_width(y), y) for y in levels] + [(-half_width(y), y) for y in reversed(levels)]

    stroke(pen, between(-68, 68), 6)
    for end in (-73, 73):
        stroke(pen, [(-52, end), (52, end)], 13)
    if run_out < 1:
        fill(pen, between(-50 * sqrt(1 - run_out), 0))
        stroke(pen, [(0, 0), (0, min(600 * run_out, 66))], 5)
    heap = 68 - 34 * run_out
    fill(pen, between(heap, 68))
    fill(pen, [(-40, heap + 2), (0, heap - 18 * min(3 * run_out, 1)), (40, heap + 2)])


def cat(pen: Context, stride: float, leap: float, colour: float) -> None:
    """Trots to the right on the ground at 0. `stride` counts steps; `leap` stretches it out, from 0 to 1."""
    bob = 2.5 * sin(2 * tau * stride) * (1 - leap)
    for hip, phase in ((-27, 0), (-23, 0.5), (22, 0.55), (26, 0.05)):
        angle = tau * (stride + phase)
        lift = 10 * max(sin(angle), 0)
        paw_x = hip - 16 * cos(angle) * (1 - leap) + leap * (hip * 1.2 + 12 * phase)
        paw_y = -4 - lift * (1 - leap) - leap * (14 + 16 * phase)
        knee = ((hip + paw_x) / 2 + (0.6 * lift if hip > 0 else -5 - 0.4 * lift), (paw_y - 40) / 2)
        stroke(pen, [(hip, -44 + bob), knee], 14)
        stroke(pen, [knee, (paw_x, paw_y), (paw_x + 4, paw_y)], 9)
    stroke(pen, [(-21, -48 + bob), (0, -46 + bob), (20, -48 + bob)], 32)

    tail: list[Point] = [(-33, -54 + bob)]
    for joint in range(14):
        heading = -2.6 + (1 - 0.7 * leap) * 0.14 * joint + 0.05 * joint * sin(tau * stride / 2 - 0.45 * joint)
        tail.append((tail[-1][0] + 4.4 * cos(heading), tail[-1][1] + 4.4 * sin(heading)))
    stroke(pen, tail, 8.5)

    with placed(pen, (42, -69 + 0.5 * bob), -0.18 + 0.05 * sin(tau * stride)):
        oval(pen, (0, 0), 22, 18.5)
        oval(pen, (15, 5), 10, 8)
        fill(pen, [(-18, -6), (-17, -29), (-2, -15)], 3)
        fill(pen, [(2, -15), (14, -29), (18, -6)], 3)
        ink(pen, 1 - colour)
        oval(pen, (9, -2), 4, 5)


def cat_face(pen: Context, gaze: float, eyes_open: Point, twitch: float) -> None:
    ink(pen, 1)
    oval(pen, (0, 0), 88, 68)
    for side, opening in zip((-1, 1), eyes_open):
        ink(pen, 1)
        with placed(pen, (side * 50, -44), side * (0.42 + (twitch if side > 0 else 0))):
            fill(pen, [(-28, 10), (0, -52), (28, 10)], 9)
            ink(pen, 0)
            fill(pen, [(-9, -9), (0, -32), (9, -9)], 4)
        ink(pen, 1)
        for row in (-1, 0, 1):
            stroke(pen, [(side * 76, 20 + 9 * row), (side * 128, 20 + 21 * row + 20 * twitch)], 5)
        ink(pen, 0)
        stroke(pen, arc((side * 12, 29), (12, 10), 90 + side * 90, 90 - side * 70), 6)
        if opening < 0.25:
            stroke(pen, arc((side * 37, 2), (17, 13), 200, 340), 7)
            continue
        oval(pen, (side * 37, -6), 19, 21 * opening)
        ink(pen, 1)
        oval(pen, (side * 37 + 8 * gaze, -6 - 6 * opening), 6.5, 7.5 * opening)
    ink(pen, 0)
    fill(pen, [(-7, 16), (7, 16), (0, 25)], 5)


def butterfly(pen: Context, time: float) -> None:
    spread = 0.7 + 0.3 * sin(3 * tau * time)
    stroke(pen, [(0, -7), (0, 8)], 4)
    for side in (-1, 1):
        oval(pen, (side * 10 * spread, -6), 9 * spread, 8.5)
        oval(pen, (side * 7.5 * spread, 7), 6.5 * spread, 6)


def cactus(pen: Context) -> None:
    stroke(pen, [(0, 10), (0, -78)], 17)
    stroke(pen, [(0, -28), *arc((-12, -40), (12, 12), 90, 180), (-24, -58)], 11)
    stroke(pen, [(0, -42), *arc((12, -54), (12, 12), 90, 0), (24, -68)], 11)


def sun(pen: Context, turn: float) -> None:
    oval(pen, (0, 0), 22, 22)
    for ray in range(10):
        with placed(pen, (0, 0), turn + tau * ray / 10):
            stroke(pen, [(32, 0), (42, 0)], 7)
