"""Runs a load scenario: starts a server on loopback, loads it, and reports on both.

Flags that this script does not know go to `throng-client load`. It reads /proc, so it needs Linux.
"""

import argparse
import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Grid = list[list[bool]]  # Rows of tiles; True is solid.

STARTUP_SECONDS = 120
SAMPLE_SECONDS = 0.25
THRESHOLDS = {"--max-corrections": "0", "--max-late-percent": "0.1", "--max-latency-ms": "150"}

# The enemies do no harm, and have more health than the bots can take in an hour.
WORLD = """\
level = {level}
tick_rate = 30
snapshot_rate = 15

[player]
start = "anywhere"
view_radius = {view_radius}

[weapon.rifle]
shape = "ray"
damage = 1
range = 20.0
cooldown = 0.25

[enemy.grunt]
radius = 0.4
speed = 3.0
turn_rate = 360.0
health = 1000000

[[spawn]]
enemy = "grunt"
count = {enemies}
"""


def field(enemies: int) -> Grid:
    """The benchmark's arena: four tiles for each enemy, and a pillar every 16."""
    side = 16 * math.ceil(math.sqrt(4 * enemies) / 16)
    return [[x % 16 in (7, 8) and y % 16 in (7, 8) for x in range(side)] for y in range(side)]


def caves(_enemies: int) -> Grid:
    """Ragged caverns and passages, with the size and the open area of Moving AI's den520d."""
    width, height, open_tiles = 256, 257, 28_000
    chance = random.Random(1).random  # The one method whose series Python keeps for ever.
    dug: set[tuple[int, int]] = set()
    caverns = [(width / 2, height / 2)]

    def dig(x: float, y: float, radius: float) -> None:
        dug.update((column, row)
                   for row in range(max(int(y - radius), 1), min(int(y + radius) + 1, height - 1))
                   for column in range(max(int(x - radius), 1), min(int(x + radius) + 1, width - 1))
                   if math.hypot(column - x, row - y) <= radius)

    while len(dug) < open_tiles:
        x, y = 16 + chance() * (width - 32), 16 + chance() * (height - 32)
        for other in sorted(caverns, key=lambda cavern: math.dist(cavern, (x, y)))[:2]:
            steps = int(math.dist(other, (x, y))) + 1
            for step in range(steps + 1):
                dig(x + (other[0] - x) * step / steps, y + (other[1] - y) * step / steps,
                    1.8 + 1.5 * chance())
        dig(x, y, 9)
        for _ in range(12):
            angle = chance() * math.tau
            dig(x + 10 * math.cos(angle), y + 10 * math.sin(angle), 3 + 4 * chance())
        caverns.append((x, y))
    return [[(x, y) not in dug for x in range(width)] for y in range(height)]


@dataclass(frozen=True)
class Scenario:
    draw: Callable[[int], Grid]
    rooms: int
    clients: int  # In all.
    enemies: int  # In each room.
    view_radius: float
    max_megabytes: int


SCENARIOS = {
    "dungeon": Scenario(caves, 1, 50, 10_000, 30, 100),
    "field": Scenario(field, 1, 1000, 50_000, 25, 300),
    "rooms": Scenario(caves, 100, 400, 1000, 30, 300),
}


def write_world(folder: Path, scenario: Scenario, enemies: int, level: Path | None) -> Path:
    if level is None:
        grid = scenario.draw(enemies)
        level = folder / "level.map"
        level.write_text(f"type octile\nheight {len(grid)}\nwidth {len(grid[0])}\nmap\n" + "".join(
            "".join("@" if solid else "." for solid in row) + "\n" for row in grid))
    world = folder / "world.toml"
    quoted = json.dumps(str(level.resolve()), ensure_ascii=False)
    world.write_text(WORLD.format(level=quoted, view_radius=scenario.view_radius, enemies=enemies),
                     encoding="utf-8")
    return world


def wait_for_port(server: "subprocess.Popen[bytes]", log: Path) -> str:
    deadline = time.monotonic() + STARTUP_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        if serving := re.search(r"serving .* port (\d+),", log.read_text(errors="replace")):
            return serving[1]
        time.sleep(0.05)
    sys.exit(f"the server did not start:\n{log.read_text(errors='replace')}")


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    peak = re.search(r"VmHWM:\s*(\d+) kB", status)
    return int(peak[1]) * 1024 / 1e6 if peak else 0  # A process that has ended has none.


def measure(server: "subprocess.Popen[bytes]", command: list[str], seconds: float,
            max_megabytes: int) -> int:
    samples = [(time.monotonic(), cpu_seconds(server.pid))]
    load_megabytes = 0.0
    with subprocess.Popen(command) as load:
        while load.poll() is None:
            load_megabytes = max(load_megabytes, peak_megabytes(load.pid))
            samples.append((time.monotonic(), cpu_seconds(server.pid)))
            time.sleep(SAMPLE_SECONDS)
    if server.poll() is not None:
        print(f"{'FAILED':18}the server ended, with status {server.returncode}")
        return 1

    # The load test measures its last `seconds`, and so does this.
    end, cpu_at_end = samples[-1]
    start, cpu_at_start = next(sample for sample in samples if sample[0] >= end - seconds)
    megabytes = peak_megabytes(server.pid)
    share = (cpu_at_end - cpu_at_start) / max(end - start, SAMPLE_SECONDS)
    print(f"{'Server':18}{share:.0%} of a core, {megabytes:.0f} MB at its peak")
    print(f"{'Load test':18}{load_megabytes:.0f} MB at its peak")
    if megabytes > max_megabytes:
        print(f"{'FAILED':18}the server's memory is over {max_megabytes} MB")
        return 1
    return load.returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("scenario", choices=SCENARIOS)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--level", type=Path, help="a level file, in place of the generated one")
    parser.add_argument("--enemies", type=int, help="in each room, in place of the scenario's")
    parser.add_argument("--threads", help="the server's --threads")
    parser.add_argument("--bin", type=Path, help="the folder of the two programs",
                        default=Path(__file__).resolve().parents[2] / "build/release/bin")
    arguments, load_flags = parser.parse_known_args()
    scenario = SCENARIOS[arguments.scenario]
    enemies = scenario.enemies if arguments.enemies is None else arguments.enemies
    if enemies < 1:
        parser.error("--enemies must be at least 1")
    if not (arguments.bin / "throng-server").exists():
        parser.error(f"there is no throng-server in {arguments.bin}; ./run build makes it")

    given = {flag.partition("=")[0] for flag in load_flags}
    defaults = {"--clients": str(scenario.clients), "--rooms": str(scenario.rooms), **THRESHOLDS}
    load_flags += [f"{flag}={value}" for flag, value in defaults.items() if flag not in given]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        world, log = write_world(folder, scenario, enemies, arguments.level), folder / "server.log"
        serve = [arguments.bin / "throng-server", world, "--bind", "127.0.0.1", "--port", "0",
                 "--http-port", "0", "--log-level", "info", "--max-players", "2000",
                 "--max-rooms", "10000"]
        serve += ["--threads", arguments.threads] if arguments.threads else []
        with log.open("wb") as output, subprocess.Popen(serve, stdout=output,
                                                        stderr=output) as server:
            try:
                load = [str(arguments.bin / "throng-client"), "load", "--host", "127.0.0.1",
                        "--port", wait_for_port(server, log), "--seconds", str(arguments.seconds)]
                return measure(server, load + load_flags, arguments.seconds, scenario.max_megabytes)
            finally:
                server.terminate()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
