"""The tune: a music box over a plucked bass and a shaker, ten bars of two seconds."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]

RATE = 44100
EIGHTH = 0.25  # seconds

# Each bar's root, and eight melody notes, in semitones from middle C. A dot is a rest.
BARS = (
    (0, "12 16 19 16 21 19 24 28"),
    (-5, "26 . 23 . 19 21 23 26"),
    (-3, "24 . 21 16 . 21 24 ."),
    (-7, "21 . 17 12 . 17 21 24"),
    (-5, "23 19 23 26 31 . 26 23"),
    (0, "28 . 24 19 . 24 28 31"),
    (-7, "33 . 29 24 29 33 36 33"),
    (-5, "31 . 26 23 26 . 29 26"),
    (-7, "24 . 21 24 26 24 23 26"),
    (0, "24 . 31 36 . . . ."),
)
MUSIC_BOX = ((1, 1.0, 4.0), (2, 0.22, 7.0), (4.2, 0.1, 18.0))  # partials: ratio, level, decay in 1/s
BASS = ((1, 1.0, 4.5), (2, 0.5, 7.0), (3, 0.2, 11.0))


def note(pitch: int, partials: tuple[tuple[float, float, float], ...]) -> Samples:
    time = np.arange(2 * RATE) / RATE
    cycles = 261.63 * 2 ** (pitch / 12) * time
    waves = [level * np.sin(2 * np.pi * ratio * cycles) * np.exp(-decay * time) for ratio, level, decay in partials]
    sound: Samples = np.sum(waves, axis=0) * np.minimum(time / 0.004, 1)
    return sound


def samples(seconds: int) -> Samples:
    mix = np.zeros((seconds + 3) * RATE)
    noise = np.diff(np.random.default_rng(1).normal(size=RATE // 10 + 1))
    shaker = noise * np.exp(-np.arange(noise.size) / (0.018 * RATE))

    def add(eighth: float, sound: Samples) -> None:
        begin = round(eighth * EIGHTH * RATE)
        mix[begin:begin + sound.size] += sound

    for bar, (root, melody) in enumerate(BARS):
        walking = 2 <= bar < 8
        for beat, pitch in enumerate(melody.split()):
            eighth = 8 * bar + beat
            if pitch != ".":
                add(eighth, note(int(pitch), MUSIC_BOX))
                add(eighth + 1.5, 0.16 * note(int(pitch), MUSIC_BOX))  # an echo
            if beat == 0 or (walking and beat % 2 == 0):
                add(eighth, 0.8 * note(root - 12 + (0, 7, 12, 7)[beat // 2], BASS))
            if walking:
                add(eighth, shaker * (0.07 if beat % 2 else 0.03))
    whole: Samples = 0.6 * mix[:seconds * RATE] / np.abs(mix).max()
    return whole
