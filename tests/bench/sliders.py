"""How much each of the three sliders changes a blurred film, over what another seed does."""

import argparse
import subprocess
import tempfile
import tomllib
from pathlib import Path

from rounds import output_of

BLUR = "gblur=sigma=3.6,scale=120:90,format=gray"  # by 1% of the height


def blurred_film(options: argparse.Namespace, *more: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        film = Path(folder, "film.mkv")
        output_of(options.program, "render", *options.film, "--preset", options.preset, "--start", options.start,
                  "--duration", options.seconds, "--size", "480x360", "-o", film, *more)
        return subprocess.run(["ffmpeg", "-v", "error", "-i", film, "-vf", BLUR, "-f", "rawvideo", "-"],
                              check=True, stdout=subprocess.PIPE).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("film", nargs="*", help="the built-in demo if there is none")
    parser.add_argument("--preset", default="lab")
    parser.add_argument("--start", default="0")
    parser.add_argument("--seconds", default="12")
    options = parser.parse_args()
    preset = tomllib.loads(output_of(options.program, "params", "--preset", options.preset))
    usual = blurred_film(options)

    def change(*more: str) -> int:
        return sum(abs(one - other) for one, other in zip(usual, blurred_film(options, *more), strict=True))

    by_chance = change("--seed", "2")
    for setting in (f"stiffness={preset['stiffness'] / 10}", f"damping={preset['damping'] * 8}", "substeps=4"):
        print(f"{setting:<20}{change('--set', setting) / by_chance:.1f}", flush=True)


if __name__ == "__main__":
    main()
