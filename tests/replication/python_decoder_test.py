"""The Python decoder, fed by a real server, must agree with Inspect.

Usage: python_decoder_test.py THRONG_SERVER PROTOC
"""

import math
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from compact_decoder import Decoder, Entry
from python_client import Connection, compile_schema
from running_server import DIRECTOR_TOKEN, running_server

SERVER, PROTOC = sys.argv[1:]

LEVEL = "type octile\nheight 20\nwidth 700\nmap\n" + ("." * 700 + "\n") * 20
WORLD = """
level = "hall.map"
[enemy.grunt]
radius = 0.4
speed = 3.0
turn_rate = 360.0
[enemy.runner]
radius = 0.3
speed = 9.0
turn_rate = 720.0
"""


class PythonDecoder(unittest.TestCase):
    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.schema = compile_schema(PROTOC, folder)
        (folder / "hall.map").write_text(LEVEL)
        (folder / "hall.toml").write_text(WORLD)
        self.ports = self.enterContext(
            running_server(Path(SERVER), folder, "hall.toml", "--paused"))

    def connect(self, **hello: Any) -> Connection:
        connection = Connection(self.schema, self.ports.game, **hello)
        self.addCleanup(connection.close)
        return connection

    def assert_matches(self, entries: list[Entry], exact: Any) -> None:
        self.assertEqual([(e.id, e.health) for e in entries], [(e.id, e.health) for e in exact])
        for entry, wanted in zip(entries, exact):
            self.assertAlmostEqual(entry.x / 64, wanted.position.x, delta=1 / 127)
            self.assertAlmostEqual(entry.y / 64, wanted.position.y, delta=1 / 127)
            error = math.remainder(entry.heading * math.pi / 128 - wanted.heading, math.tau)
            self.assertLess(abs(error), math.radians(0.71))

    def test_matches_inspect_as_enemies_come_go_move_and_change(self) -> None:
        director = self.connect(role="ROLE_DIRECTOR", token=DIRECTOR_TOKEN,
                                encoding="ENCODING_NONE")
        watcher = self.connect(role="ROLE_SPECTATOR", encoding="ENCODING_COMPACT")
        player = self.connect(name="Zoë", encoding="ENCODING_NONE").welcome.player_id
        decoder = Decoder()
        fields_used = set()
        for turn in range(1, 31):
            kind = ["grunt", "runner"][turn % 2]
            ids = director.command(spawn_many={"kind": kind, "count": 10}).enemy_ids
            director.command(despawn={"enemy_ids": [max(ids[0] - 7, 0), ids[0] // 2]})
            director.command(damage={"enemy_ids": [max(ids[0] - 3, 1)], "amount": turn})
            far_end = {"x": 10 + 680 * (turn % 2), "y": 10}
            director.command(teleport={"who": {"enemy_id": 2}, "position": far_end})
            if turn % 7 == 0:
                director.command(teleport={"who": {"player_id": player}, "position": far_end})
            director.command(step={"ticks": 20 if turn % 5 == 0 else 2})

            compact = watcher.receive("snapshot").compact
            decoder.apply(compact)
            fields_used |= {field.name for field, _ in compact.enemies.ListFields()}
            exact = director.command(inspect={"all": True}).snapshot
            self.assert_matches(decoder.enemies, exact.enemies)
            self.assert_matches(decoder.players, exact.players)
            self.assertEqual([(e.kind, e.state, e.target) for e in decoder.enemies],
                             [(e.kind, e.state, e.target_player_id) for e in exact.enemies])
        self.assertEqual(decoder.names, {player: "Zoë"})
        self.assertEqual(fields_used, set(self.schema.CompactList.DESCRIPTOR.fields_by_name))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
