"""What the benchmarks share. A machine's speed drifts, so each round runs all sides, and ratios are of one round."""

import argparse
import statistics
import subprocess
from collections.abc import Callable

Figures = dict[str, float]


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("program", help="the sandreel to time")
    parser.add_argument("--against", metavar="PROGRAM", help="another sandreel, to run by turns with it")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    return parser


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def report(title: str, rounds: int, one_round: Callable[[], Figures]) -> None:
    measured = [one_round() for _ in range(rounds)]
    print(f"{title}: median (least to most) of {rounds} rounds")
    for name in measured[0]:
        values = [figures[name] for figures in measured]
        print(f"  {name:<50}{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})", flush=True)
