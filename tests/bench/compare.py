"""Run `sandreel bench` and LAMMPS by turns on the same scene, and print how they compare."""

import json
import math
import re
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rounds import Figures, output_of, parser_for, report

PITCH = 1.1
RISE = PITCH * math.sqrt(3) / 2


@dataclass(frozen=True)
class Scene:
    columns: int
    rows: int
    steps: int = 2000


@dataclass(frozen=True)
class Result:
    speed: float  # grain-steps a second
    energy: float


USUAL = Scene(240, 208)
LARGE = Scene(760, 658)


def lammps_data(scene: Scene) -> str:
    width, height = PITCH * (scene.columns + 0.5), PITCH + (scene.rows - 1) * RISE
    count = scene.columns * scene.rows
    atoms, velocities = [], []
    for k in range(count):
        row, column = divmod(k, scene.columns)
        x, y = PITCH * (column + 0.5 + 0.5 * (row % 2)), PITCH / 2 + row * RISE
        diameter = 0.9 + 0.2 * (k * (math.sqrt(5) - 1) / 2 % 1)
        density = 6 / (math.pi * diameter**3)  # LAMMPS weighs a sphere, and the mass is to be 1
        across, up = math.pi * x / width, math.pi * y / height
        vx, vy = 20 * math.sin(across) * math.cos(up), -20 * height / width * math.cos(across) * math.sin(up)
        atoms.append(f"{k + 1} 1 {diameter} {density} {x} {y} 0")
        velocities.append(f"{k + 1} {vx} {vy} 0 0 0 0")
    header = f"stir\n\n{count} atoms\n1 atom types\n0 {width} xlo xhi\n0 {height} ylo yhi\n-0.5 0.5 zlo zhi"
    return "\n".join([header, "\nAtoms\n", *atoms, "\nVelocities\n", *velocities, ""])


def run_lammps(law: str, scene: Scene) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "grains.data"
        data.write_text(lammps_data(scene))
        log = output_of("lmp", "-in", Path(__file__).with_name("stir.lmp"), "-log", "none",
                        "-var", "grains", data, "-var", "law", law, "-var", "steps", scene.steps)
    seconds = float(re.findall(r"Loop time of (\S+)", log)[0])
    energy = float(re.findall(r"mean kinetic energy (\S+)", log)[0])
    return Result(scene.columns * scene.rows * scene.steps / seconds, energy)


def run_sandreel(program: str, law: str, scene: Scene, threads: int) -> Result:
    printed = json.loads(output_of(program, "bench", "--json", "--law", law, "--nx", scene.columns,
                                   "--ny", scene.rows, "--steps", scene.steps, "--threads", threads))
    return Result(printed["grain_steps_per_second"], printed["kinetic_energy"])


def compare(program: str, other: str | None, law: str) -> Figures:
    peer = run_lammps(law, USUAL)
    one = run_sandreel(program, law, USUAL, 1)
    against = {"sandreel over the other": one.speed / run_sandreel(other, law, USUAL, 1).speed} if other else {}
    two = run_sandreel(program, law, USUAL, 2)
    large = run_sandreel(program, law, LARGE, 1)
    return {
        "LAMMPS on 1 rank, million grain-steps a second": peer.speed / 1e6,
        "sandreel on 1 thread, likewise": one.speed / 1e6,
        "sandreel over LAMMPS": one.speed / peer.speed,
        **against,
        "2 threads over 1": two.speed / one.speed,
        "time per grain-step, 500,000 grains over 50,000": one.speed / large.speed,
        "final kinetic energy in LAMMPS": peer.energy,
        "sandreel's difference from it, in %": 100 * (one.energy / peer.energy - 1),
    }


def main() -> None:
    options = parser_for(__doc__).parse_args()
    for law in ("linear", "hertz"):
        report(law, options.rounds, partial(compare, options.program, options.against, law))


if __name__ == "__main__":
    main()
