"""The film: an hourglass and the title, a cat's night, its day (inverted), its goodbye, and darkness."""

from math import atan2, pi, sin, tau

import cairo
from cairo import Context

import figures
from shapes import ease, fill, ink, oval, placed, star, write

WIDTH, HEIGHT, SECONDS = 400, 300, 20
MOON = (328, 60)
STARS = ((42, 44, 11), (112, 82, 8), (168, 30, 10), (246, 52, 8), (30, 122, 7), (374, 136, 7))


def title(pen: Context, time: float) -> None:
    """The name rises out of the dark, and then the hourglass from its foot, so that sand is seen to fill them."""
    pen.rectangle(0, HEIGHT, WIDTH, -min(max(time - 0.35, 0) * 200, 100))
    pen.rectangle(0, 200, WIDTH, -20 - max(time - 0.85, 0) * 180)
    pen.clip()
    with placed(pen, (200, 104), pi * ease(time, 2.9, 3.6), 1.08):
        figures.hourglass(pen, min(0.15 + time / 3.2, 1))
    with placed(pen, (200, 274), scale=1.75):
        write(pen, "sandreel", time + 1)


def desert(pen: Context, time: float, colour: float) -> None:
    """The same walk by night, when the figures are white, and by day."""
    travelled = 105 * time

    def ground(x: float) -> float:
        return 258 + 11 * sin((x + travelled) / 75) + 4 * sin((x + travelled) / 37)

    ink(pen, 1 - colour)
    pen.paint()
    ink(pen, colour)
    fill(pen, [(x, ground(x)) for x in range(0, WIDTH + 1, 4)] + [(WIDTH, HEIGHT), (0, HEIGHT)])
    for place, size in ((20, 0.9), (690, 0.55), (1180, 0.6), (1560, 1.1)):
        with placed(pen, (place - travelled, ground(place - travelled)), scale=size):
            figures.cactus(pen)

    # Each leap clears a cactus.
    flight = sum(min(max((time - take_off) / 1.3, 0), 1) % 1 for take_off in (4.4, 9.05))
    slope = atan2(ground(195) - ground(125), 70)
    with placed(pen, (160, ground(160) + 2 - 290 * flight * (1 - flight)), slope - 0.35 * sin(tau * flight), 1.2):
        figures.cat(pen, 2 * time, ease(sin(pi * flight), 0, 0.6), colour)
    with placed(pen, (292 + 16 * sin(1.7 * time), 142 + 16 * sin(2.9 * time)), 0.4 + 0.3 * sin(2 * time)):
        figures.butterfly(pen, time)

    if colour == 0:
        with placed(pen, MOON):
            figures.sun(pen, 0.6 * time)
        return
    for index, (x, y, size) in enumerate(STARS):
        star(pen, (x, y), size * (1 + 0.2 * sin(tau * time + 2 * index)), 0.3 * sin(time + index))
    oval(pen, MOON, 36, 36)
    ink(pen, 0)
    oval(pen, (MOON[0] - 16, MOON[1] - 9), 30, 30)


def night_and_day(pen: Context, time: float) -> None:
    desert(pen, time, 1)
    pen.arc(*MOON, 430 * ease(time, 5.6, 6.5), 0, tau)
    pen.clip()
    desert(pen, time, 0)


def goodbye(pen: Context, time: float) -> None:
    def closing(begin: float, end: float) -> float:
        return ease(time, begin, begin + 0.1) - ease(time, end, end + 0.1)

    blink = 1 - closing(0.9, 1.05)
    gaze = closing(1.3, 1.7) - closing(0.3, 0.7)
    with placed(pen, (200, 132), 0.1 * sin(pi * time) * (1 - ease(time, 1.8, 2.6))):
        figures.cat_face(pen, gaze, (blink, blink - closing(2.4, 3.1)), 0.25 * closing(1.5, 1.65))
    with placed(pen, (200, 264), scale=1.5):
        write(pen, "your turn", time - 0.5)


def draw(pen: Context, time: float) -> None:
    pen.set_line_cap(cairo.LINE_CAP_ROUND)
    pen.set_line_join(cairo.LINE_JOIN_ROUND)
    ink(pen, 1)
    if time < 4:
        title(pen, time)
    elif time < 14.5:
        night_and_day(pen, time - 4)
    elif time < 18:  # after which all the sand falls, on the last chord
        goodbye(pen, time - 14.5)
