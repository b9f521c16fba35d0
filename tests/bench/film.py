"""Time rendering, simulating and playing a film, and find the peak memory."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rounds import Figures, output_of, parser_for, report


@dataclass(frozen=True)
class Usage:
    seconds: float
    processor_seconds: float
    megabytes: float


def usage_of(command: list[object], folder: str) -> Usage:
    """The user's own presets and settings stay out of it."""
    began = time.monotonic()
    with subprocess.Popen([str(word) for word in command], env={**os.environ, "XDG_CONFIG_HOME": folder},
                          stderr=subprocess.PIPE, text=True) as child:
        assert child.stderr
        messages = child.stderr.read()
        _, status, used = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed:\n{messages}")
    return Usage(time.monotonic() - began, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)


def render(program: str, options: argparse.Namespace, grains: int, seconds: float) -> Usage:
    with tempfile.TemporaryDirectory() as folder:
        return usage_of([program, "render", options.film, "--preset", options.preset, "--particles", grains,
                         "--size", "960x720", "--renderer", "cpu", "--start", options.start, "--duration", seconds,
                         "-o", Path(folder, "film.mp4")], folder)


def time_render(options: argparse.Namespace) -> Figures:
    own = render(options.program, options, options.grains or 120_000, options.seconds)
    figures = {"seconds": own.seconds, "seconds of processor time": own.processor_seconds}
    if options.against:
        other = render(options.against, options, options.grains or 120_000, options.seconds)
        figures["times as fast as the other"] = other.seconds / own.seconds
        figures["the same, in processor time"] = other.processor_seconds / own.processor_seconds
    return figures


def time_threads(options: argparse.Namespace) -> Figures:
    steps = Path(options.program).parent / "tests" / "film_steps"
    one, two = (json.loads(output_of(steps, options.film, options.preset, options.grains or 120_000, options.start,
                                     options.seconds, threads)) for threads in (1, 2))
    return {
        "milliseconds a step on 1 thread": 1000 * one["seconds"] / one["steps"],
        "2 threads over 1": one["seconds"] / two["seconds"],
        "serial share of a step, in %": 100 * one["serial_seconds"] / one["seconds"],
    }


def find_memory(options: argparse.Namespace) -> Figures:
    programs = {"peak megabytes": options.program, "the other's": options.against}
    return {name: render(program, options, options.grains or 1_000_000, 1).megabytes
            for name, program in programs.items() if program}


def time_playing(options: argparse.Namespace) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "stats.json")
        used = usage_of([options.program, options.film, "--preset", options.preset, "--solver", "cpu",
                         "--particles", options.grains or 100_000, "--size", "1270x760",  # 960x720, and the panel
                         "--start", options.start, "--duration", options.seconds, "--exit-at-end", "--stats", file],
                        folder)
        stats = json.loads(file.read_text())
    return {
        "new states a second": stats["fps"],
        "states with work shed, in %": 100 * stats["shed_states"] / (stats["fps"] * stats["seconds"]),
        "late frames, in %": 100 * stats["late_frames"] / stats["frames"],
        "peak megabytes": used.megabytes,
    }


def main() -> None:
    parts = {"render": time_render, "threads": time_threads, "memory": find_memory, "live": time_playing}
    parser = parser_for(__doc__)
    parser.add_argument("film")
    parser.add_argument("parts", nargs="+", choices=parts, help="live needs a display")
    parser.add_argument("--preset", default="pour")
    parser.add_argument("--grains", type=int, help="by default 120,000; live 100,000; memory a million")
    parser.add_argument("--start", type=float, default=50, help="in seconds")
    parser.add_argument("--seconds", type=float, default=12, help="of the film; memory always takes 1")
    options = parser.parse_args()
    for part in options.parts:
        report(part, options.rounds, partial(parts[part], options))


if __name__ == "__main__":
    main()
