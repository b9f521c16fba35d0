"""Time a live stream from the pipe to the screen: latency.py PROGRAM SECONDS [OPTION...].

Raw pictures go to the program's standard input, 30 a second. In them, a white disc jumps by its own width twice a
second. A jump has reached the screen when the place that it went to is half way to its final brightness.
"""

import mmap
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import IO

WIDTH, HEIGHT = 640, 480
RADIUS = 80
PLACES = (WIDTH // 2 - RADIUS, WIDTH // 2 + RADIUS)
FRAMES_TO_A_JUMP = 15
WARM_UP = 3.0


def picture(centre: int) -> bytes:
    grey = bytes(
        235 if (x - centre) ** 2 + (y - HEIGHT // 2) ** 2 < RADIUS**2 else 16
        for y in range(HEIGHT)
        for x in range(WIDTH)
    )
    return b"FRAME\n" + grey + bytes([128]) * (WIDTH * HEIGHT // 2)


def write_pictures(pipe: IO[bytes], seconds: float, jumps: list[tuple[float, int]]) -> None:
    pictures = [picture(centre) for centre in PLACES]
    pipe.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F30:1 Ip A1:1 C420\n".encode())
    began = time.monotonic()
    for frame in range(round(30 * seconds)):
        time.sleep(max(began + frame / 30 - time.monotonic(), 0))
        place = frame // FRAMES_TO_A_JUMP % 2
        if frame % FRAMES_TO_A_JUMP == 0 and frame > 30 * WARM_UP:
            jumps.append((time.monotonic(), place))
        pipe.write(pictures[place])
        pipe.flush()
    pipe.close()


def brightness(screen: mmap.mmap, centre: int) -> float:
    """Of the green in a square inside the disc. The pixels are the end of the file."""
    first = len(screen) - 4 * WIDTH * HEIGHT
    rows = [first + 4 * (y * WIDTH + centre - 40) + 1 for y in range(HEIGHT // 2 - 40, HEIGHT // 2 + 40, 4)]
    return sum(sum(screen[row:row + 320:4]) for row in rows) / (80 * len(rows))


def watch(screen: mmap.mmap, writer: threading.Thread, jumps: list[tuple[float, int]]) -> list[float]:
    latencies: list[float] = []
    while writer.is_alive():
        if len(jumps) == len(latencies):
            time.sleep(0.001)
            continue
        sent, place = jumps[len(latencies)]
        seen = [(0.0, brightness(screen, PLACES[place]))]
        while seen[-1][0] < 0.48:
            time.sleep(0.003)
            seen.append((time.monotonic() - sent, brightness(screen, PLACES[place])))
        before, after = seen[0][1], seen[-1][1]
        half = max(abs(after - before) / 2, 10)
        latencies.append(next((delay for delay, level in seen if abs(level - before) >= half), 0.5))
    return latencies


def report(name: str, latencies: list[float]) -> None:
    ordered = sorted(1000 * each for each in latencies)
    print(
        f"{name}: {len(ordered)} jumps, median {statistics.median(ordered):.0f} ms,",
        f"99th percentile {ordered[len(ordered) * 99 // 100]:.0f} ms, worst {ordered[-1]:.0f} ms",
    )


def main() -> None:
    size = f"{WIDTH}x{HEIGHT}"
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-fbdir", folder, "-screen", "0", f"{size}x24"],
        stdout=subprocess.PIPE,
    ) as server:
        try:
            assert server.stdout
            display = ":" + server.stdout.readline().decode().strip()
            with Path(folder, "Xvfb_screen0").open("rb") as file, subprocess.Popen(
                [sys.argv[1], "-", "--size", size, "--no-panel", "--exit-at-end", *sys.argv[3:]],
                stdin=subprocess.PIPE,
                env={**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11", "XDG_CONFIG_HOME": folder},
            ) as viewer:
                jumps: list[tuple[float, int]] = []
                writer = threading.Thread(target=write_pictures, args=(viewer.stdin, float(sys.argv[2]), jumps))
                writer.start()
                latencies = watch(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ), writer, jumps)
        finally:
            server.terminate()
    report("all", latencies)
    report("the last tenth", latencies[len(latencies) * 9 // 10:])


if __name__ == "__main__":
    main()
