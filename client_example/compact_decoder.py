"""Throng's compact encoding, as docs/protocol.md specifies it."""

from dataclasses import dataclass
from struct import iter_unpack
from typing import Any

CHANGED_FIELDS = {1: "state", 2: "target", 3: "health"}


@dataclass
class Entry:
    """An enemy or a player. x and y are in 64ths of a unit, and heading in 128ths of pi."""

    id: int
    x: int
    y: int
    target: int
    health: int
    kind: int
    state: int
    heading: int


def edited(entries: list[Entry], edits: Any) -> list[Entry]:
    """Applies a CompactList, and returns the new list."""
    moved = (i for i in range(8 * len(edits.moved)) if edits.moved[i // 8] >> (i % 8) & 1)
    moves = [(i, *move) for i, move in zip(moved, iter_unpack("<bbb", edits.moves), strict=True)]
    for index, dx, dy, heading in moves + list(iter_unpack("<Ihhb", edits.leaps)):
        entries[index].x += dx
        entries[index].y += dy
        entries[index].heading = heading
    for index, field, value in iter_unpack("<IBI", edits.changes):
        if field in CHANGED_FIELDS:
            setattr(entries[index], CHANGED_FIELDS[field], value)
    left = {index for (index,) in iter_unpack("<I", edits.left)}
    stayed = [entry for index, entry in enumerate(entries) if index not in left]
    entered = [Entry(*record) for record in iter_unpack("<IiiIIHBb", edits.entered)]
    return sorted(stayed + entered, key=lambda entry: entry.id)


class Decoder:
    """What one connection has been told. Give it every Snapshot.compact, in order."""

    def __init__(self) -> None:
        self.enemies: list[Entry] = []
        self.players: list[Entry] = []
        self.names: dict[int, str] = {}

    def apply(self, compact: Any) -> None:
        self.enemies = edited(self.enemies, compact.enemies)
        self.players = edited(self.players, compact.players)
        for player_id in compact.forgotten_names:
            self.names.pop(player_id, None)
        self.names.update((entry.id, entry.name) for entry in compact.names)
