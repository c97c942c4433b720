"""Times the server from its start until it serves, on levels from plain to very cluttered.

Usage: level_start.py THRONG_SERVER [SIDE...]
"""

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from running_server import running_server
from scenario import caves

RUNS = 3
# A whole tile, a triangle and a small box.
SHAPES = [{"x": 0, "y": 0, "width": 16, "height": 16},
          {"x": 0, "y": 0, "polygon": [{"x": 0, "y": 0}, {"x": 16, "y": 0}, {"x": 0, "y": 16}]},
          {"x": 4, "y": 4, "width": 8, "height": 8}]


def levels(side: int) -> Iterator[tuple[str, list[int]]]:
    cave = caves(0)
    yield "Caves", [int(cave[y % len(cave)][x % len(cave[0])])
                    for y in range(side) for x in range(side)]
    chance = random.Random(1).random
    for name, kinds in ("Noise of whole tiles", 1), ("Noise of tiles, triangles and boxes", 3):
        yield name, [1 + int(chance() * kinds) if chance() < 0.3 else 0 for _ in range(side * side)]


def tiled_map(side: int, tiles: list[int]) -> str:
    sizes = {"tilewidth": 16, "tileheight": 16}
    shaped = [{"id": index, "objectgroup": {"type": "objectgroup", "objects": [shape]}}
              for index, shape in enumerate(SHAPES)]
    return json.dumps({
        "type": "map", "orientation": "orthogonal", "width": side, "height": side, **sizes,
        "tilesets": [{"firstgid": 1, "name": "rock", "tilecount": 3, "tiles": shaped, **sizes}],
        "layers": [{"type": "tilelayer", "name": "ground", "width": side, "height": side,
                    "data": tiles}]})


def seconds_to_serve(server: Path, level: Path) -> float:
    start = time.monotonic()
    with running_server(server, level.parent, level.name):
        return time.monotonic() - start


def main(program: str, *sides: str) -> None:
    server = Path(program).resolve()
    print("| Level | Side | Faces | Seconds |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        level = Path(folder) / "level.tmj"
        for side in map(int, sides or (324, 1024)):
            for name, tiles in levels(side):
                level.write_text(tiled_map(side, tiles))
                report = subprocess.check_output([server, "check", level], text=True)
                faces = re.findall(r"([\d,]+) faces", report)[0]
                seconds = statistics.median(seconds_to_serve(server, level) for _ in range(RUNS))
                print(f"| {name} | {side:,} | {faces} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
