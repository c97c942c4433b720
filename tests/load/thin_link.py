"""Measures a player that has 2,000 moving enemies in view, on a link of 500 kbit/s.

Usage: thin_link.py THRONG_SERVER PROTOC [SECONDS]

The player reads no faster than the link would deliver. A spectator with no limit is the witness:
it tells when each tick was sent, where the enemies were, and which events there were.
"""

import math
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from compact_decoder import Decoder
from python_client import Connection, compile_schema
from running_server import DIRECTOR_TOKEN, running_server

LINK_BYTES_A_SECOND = 62_500
SEGMENT_BYTES, SEGMENT_HEADER_BYTES = 1448, 52
RECEIVE_BUFFER_BYTES = 16_384  # Stands for the queue in front of the link.
ENEMIES, NEAREST = 2000, 100
# The enemies enter at 24 bytes each, which takes the link a second or two.
SETTLING_SECONDS = 3

LEVEL = "type octile\nheight 80\nwidth 80\nmap\n" + ("." * 80 + "\n") * 80
WORLD = """
level = "hall.map"
[weapon.rifle]
damage = 1
pierce = 4
[enemy.grunt]
health = 1000000
targets = "lures"
idle = "wander"
idle_pace = 1.0
wander_pause = 0.0
wander_radius = 3.0
"""

Recording = list[tuple[float, bytes]]  # Each frame, and when its last byte arrived.
Poses = dict[int, tuple[int, int, int]]  # By enemy id.


def witness(spectator: Connection, end: float) -> Recording:
    frames: Recording = []
    while time.monotonic() < end:
        frame = spectator.read_frame()
        frames.append((time.monotonic(), frame))
    return frames


def play(player: Connection, end: float) -> Recording:
    player.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
    frames: Recording = []
    while time.monotonic() < end:
        frame = player.read_frame()
        size = 4 + len(frame)
        size += math.ceil(size / SEGMENT_BYTES) * SEGMENT_HEADER_BYTES
        time.sleep(size / LINK_BYTES_A_SECOND)
        frames.append((time.monotonic(), frame))
        player.send(attack={"heading": len(frames) % 6})
    return frames


def snapshots(schema: Any, frames: Recording) -> Iterator[tuple[float, int, Poses]]:
    decoder = Decoder()
    for arrival, frame in frames:
        message = schema.ServerMessage.FromString(frame)
        if message.HasField("snapshot"):
            decoder.apply(message.snapshot.compact)
            poses = {enemy.id: (enemy.x, enemy.y, enemy.heading) for enemy in decoder.enemies}
            yield arrival, message.snapshot.tick, poses


def fight_events(schema: Any, frames: Recording, last_tick: int) -> list[Any]:
    return [event for _, frame in frames
            for event in schema.ServerMessage.FromString(frame).events.events
            if event.WhichOneof("what") in ("shot", "hit") and event.tick <= last_tick]


def report(schema: Any, centre: Any, played: Recording, witnessed: Recording) -> str:
    truth = {tick: (sent, poses) for sent, tick, poses in snapshots(schema, witnessed)}
    settled = played[0][0] + SETTLING_SECONDS
    true_as_of: dict[int, float] = {}
    near_age = far_age = 0.0
    in_view = last_tick = 0
    for arrival, tick, poses in snapshots(schema, played):
        if tick not in truth:
            continue
        sent, exact = truth[tick]
        if arrival > settled:
            by_range = sorted(poses, key=lambda enemy: math.dist(
                exact[enemy][:2], (64 * centre.x, 64 * centre.y)))
            # Taken just before this snapshot is applied, when the picture is at its oldest.
            ages = [arrival - true_as_of[enemy] for enemy in by_range if enemy in true_as_of]
            near_age, far_age = max(near_age, *ages[:NEAREST]), max(far_age, *ages)
        true_as_of.update((enemy, sent) for enemy, pose in poses.items() if pose == exact[enemy])
        in_view, last_tick = len(poses), tick
    events = fight_events(schema, played, last_tick)
    if not events or events != fight_events(schema, witnessed, last_tick):
        sys.exit("the player did not get every event, once and in order")
    rate = sum(4 + len(frame) for _, frame in played[1:]) / (played[-1][0] - played[0][0])
    return (f"{in_view} | {rate / 1000:.1f} | {near_age * 1000:.0f} | {far_age * 1000:.0f} | "
            f"all {len(events)}")


def measure(schema: Any, port: int, budget: int, seconds: float) -> str:
    def connect(**hello: Any) -> closing[Connection]:
        return closing(Connection(schema, port, room=f"budget {budget}", **hello))

    with (connect(role="ROLE_DIRECTOR", token=DIRECTOR_TOKEN, encoding="ENCODING_NONE") as director,
          connect(role="ROLE_SPECTATOR", encoding="ENCODING_COMPACT") as spectator,
          connect(encoding="ENCODING_COMPACT", byte_budget=budget) as player,
          ThreadPoolExecutor() as pool):
        centre = player.welcome.position
        director.command(spawn_many={"kind": "grunt", "count": ENEMIES, "centre": centre,
                                     "radius": 26})
        end = time.monotonic() + SETTLING_SECONDS + seconds
        witnessed = pool.submit(witness, spectator, end + 0.5)
        played = play(player, end)
        return report(schema, centre, played, witnessed.result())


def main(server: str, protoc: str, seconds: str = "20") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        schema = compile_schema(protoc, folder)
        (folder / "hall.map").write_text(LEVEL)
        (folder / "hall.toml").write_text(WORLD)
        print("| Byte budget | In view | kB/s | Nearest 100, oldest in ms | Any, oldest in ms "
              "| Events |\n|---|---|---|---|---|---|")
        with running_server(Path(server).resolve(), folder, "hall.toml",
                            "--silence-seconds", "3600") as ports:
            for budget in (50_000, 0):
                row = measure(schema, ports.game, budget, float(seconds))
                print(f"| {budget or 'None'} | {row} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
