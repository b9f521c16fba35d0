#!/usr/bin/python3
"""Make assets/demo.mp4, the built-in demo: run it with no arguments, then rebuild.

It needs Debian's python3-cairo, python3-numpy and ffmpeg.
"""

import subprocess
import tempfile
from pathlib import Path

import cairo

import scenes
import tune

WIDTH, HEIGHT, RATE = 640, 480, 30


def picture(time: float) -> bytes:
    surface = cairo.ImageSurface(cairo.FORMAT_RGB24, WIDTH, HEIGHT)
    pen = cairo.Context(surface)
    pen.scale(WIDTH / scenes.WIDTH, HEIGHT / scenes.HEIGHT)
    scenes.draw(pen, time)
    return bytes(surface.get_data())


def main() -> None:
    output = Path(__file__).resolve().parent.parent / "demo.mp4"
    with tempfile.NamedTemporaryFile() as sound:
        sound.write(tune.samples(scenes.SECONDS).astype("<f4").tobytes())
        sound.flush()
        command = (
            f"ffmpeg -v error -y -f rawvideo -pix_fmt bgr0 -s {WIDTH}x{HEIGHT} -r {RATE} -i - "
            f"-f f32le -ar {tune.RATE} -ac 1 -i {sound.name} -c:v libx264 -preset slow -crf 27 -g 60 "
            "-pix_fmt yuv420p -c:a aac -b:a 72k -fflags +bitexact -movflags +faststart"
        ).split()
        with subprocess.Popen([*command, str(output)], stdin=subprocess.PIPE) as encoder:
            assert encoder.stdin is not None
            for frame in range(scenes.SECONDS * RATE):
                encoder.stdin.write(picture(frame / RATE))
    if encoder.returncode != 0:
        raise SystemExit("ffmpeg failed")


if __name__ == "__main__":
    main()
