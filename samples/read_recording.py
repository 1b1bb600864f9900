#!/usr/bin/env python3
"""Print a recording's events as JSON Lines, with the main fields of `aggro export --format jsonl`.

usage: read_recording.py FILE.aggro      (needs: pip install msgpack zstandard)

It follows docs/format.md. It reads a cut file as far as it goes, and stops at a damaged frame.
"""

import json
import struct
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, BinaryIO

import msgpack
import zstandard

Fields = dict[str, Any]

HEADER, STEPS, KEYFRAME = 0, 1, 2
FIRST_COMMAND = 64
# These rows leave the context alone, but for a command's actor and targets. They have slots in full.
PLAIN_EVENTS = range(34, FIRST_COMMAND)
FIRST_PLAIN_COMMAND = 91
# These rows of a trace only add to the row beside them, and are no events of their own in the export.
DETAILS = range(56, 63)
RENAMED = {"scores": "score", "own_state": "state"}
DISPELLED = 1
FLOWS = ("battle", "paused", "result", "unloading")
LIVES = ("death", "revive", "leave", "join", "despawn")
CAUSES = (
    *("reset", "taunted", "acquired", "target_died", "target_left", "target_out_of_range"),
    *("target_hidden", "taunt_ended", "threat_gone", "overtaken"),
    *("fixated", "target_allied", "fixate_ended", "target_suppressed"),
)
REASONS = (
    *("damage", "heal", "control", "taunt", "transfer", "adjustment", "sight", "logged", "decay"),
    *("expired", "taunt_ended", "taunt_broken", "forgotten", "died", "left", "wipe", "reset"),
    *("redirect", "assist", "fixate", "fixate_ended"),
)


def frames(file: BinaryIO) -> Iterator[tuple[int, int, list[Any]]]:
    """Each frame's kind, its first tick, and the values in its body."""
    expected = None
    for frame in msgpack.Unpacker(file, max_buffer_size=257 << 20):
        marker, kind, codec, _, sequence, start, _, _, raw_length, body_crc, head_crc, body = frame
        head = b"\x9c\xc4\x07" + marker + bytes([kind, codec])
        head += b"".join(struct.pack(">BI", 0xCE, number) for number in frame[3:10])
        head += struct.pack(">BI", 0xC6, len(body))
        in_order = kind == HEADER or sequence == expected
        if not in_order or (zlib.crc32(head), zlib.crc32(body)) != (head_crc, body_crc):
            sys.exit("the recording is damaged; `aggro recover` writes a sound copy")
        expected = sequence + 1
        values = msgpack.Unpacker(max_buffer_size=raw_length + 1)
        values.feed(zstandard.decompress(body, raw_length) if codec == 1 else body)
        yield kind, start, list(values)


@dataclass
class Entry:
    """A source's place on a threat table. Threat is in thousandths."""

    regular: int = 0
    decay_then: int = 0
    parts: list[Fields] = field(default_factory=list)

    def total(self, regular: int) -> int:
        return max(0, regular + sum(int(part["amount"]) for part in self.parts))


@dataclass
class Actor:
    spec: Fields
    hp: int | None
    max_hp: int | None
    table: dict[int, Entry] = field(default_factory=dict)
    path: tuple[int, int | None, list[int]] | None = None


def significant(regular: int) -> int:
    return regular if regular > 10 else 0


def path_of(tree: int, leaf: int | None, masks: list[int]) -> tuple[int, int | None, list[int]]:
    """What tells one path from another: its tree, its leaf, and the leaf's result."""
    if leaf is None:
        return tree, None, []
    return tree, leaf, [mask >> leaf % 64 & 1 for mask in masks[leaf // 64 * 4 :][:4]]


class World:
    """As much of the world as the events' derived fields need."""

    def __init__(self, rules: Fields, stored: Fields | None = None) -> None:
        stored = stored or {"tick": 0, "battle_tick": 0, "flow": "battle", "trees": [], "actors": []}
        self.rules: Fields = stored.get("rules", rules)
        self.tick: int = stored["tick"]
        self.battle_tick: int = stored["battle_tick"]
        self.flow: str = stored["flow"]
        self.trees: list[Fields] = stored["trees"]
        self.actors: list[Actor] = []
        for saved in stored["actors"]:
            actor = Actor(saved["spec"], saved["hp"], saved["details"]["max_hp"])
            for row in saved["table"]["rows"]:
                parts = [part for part in saved["table"]["parts"] if part["source"] == row["source"]]
                actor.table[row["source"]] = Entry(row["regular"], row["decay_then"], parts)
            if tree := saved["tree"]:
                masks = [mask for block in tree["results"] for mask in block]
                actor.path = path_of(tree["tree"], tree["leaf"], masks)
            self.actors.append(actor)

    def advance_to(self, tick: int) -> None:
        self.battle_tick += tick - self.tick if self.flow == "battle" else 0
        self.tick = tick

    def name(self, slot: int | str | None) -> str | None:
        return self.actors[slot].spec["name"] if isinstance(slot, int) else slot

    def apply(self, kind: str, row: Fields) -> Fields:
        """Makes an event happen, and returns its kind in the export and its fields other than actors."""
        if kind.startswith("threat_"):
            return self.change_threat(kind, row)
        if kind == "tree_ticked":
            return self.tick_tree(row)
        if kind == "tuned":
            return self.tune(row["setup"])
        if kind == "spawn":
            spec = row["spec"]
            self.actors[row["actor"] : row["actor"] + 1] = [Actor(spec, spec["hp"], spec["hp"])]
            return {"team": spec["team"], "hp": spec["hp"]}
        if kind == "tree_defined":
            self.trees[row["id"] : row["id"] + 1] = [row["tree"]]
            for actor in self.actors:
                actor.path = None if actor.path and actor.path[0] == row["id"] else actor.path
            return {"kind": "tree", "name": row["tree"]["name"]}
        if kind in ("damage", "heal"):
            actor = self.actors[row["target"]]
            if actor.hp is not None and self.rules["authority"] == "aggro":
                actor.hp = max(0, actor.hp + (row["amount"] if kind == "heal" else -row["amount"]))
            return {"amount": row["amount"], "hp": actor.hp}
        if kind == "hp":
            actor = self.actors[row["actor"]]
            actor.hp, actor.max_hp = row["hp"], max(row["hp"], actor.max_hp or 0)
            return {"hp": actor.hp}
        if kind == "max_hp":
            self.actors[row["actor"]].max_hp = row["hp"]
        if kind == "life":
            actor, change = self.actors[row["actor"]], LIVES[row["change"]]
            actor.hp = {"death": actor.hp and 0, "revive": actor.max_hp}.get(change, actor.hp)
            return {"kind": change}
        if kind == "flow":
            self.flow = FLOWS[row["state"]]
            return {"state": self.flow}
        if kind == "switch":
            cause = None if row["cause"] is None else CAUSES[row["cause"]]
            return {"from": self.name(row["from"]), "to": self.name(row["to"]), "cause": cause}
        if kind == "aura":
            parties = {"source": self.name(row["caster"]), "target": self.name(row["holder"])}
            return {**parties, "aura": row["aura"]["name"], "stacks": row["stacks"]}
        if kind == "aura_ended":
            kind = "dispel" if row["reason"] == DISPELLED else kind
            return {"kind": kind, "target": self.name(row["holder"]), "aura": row["aura"]}
        if kind == "gain":
            return {"total": row["gain"]["total"] / 1000}
        if kind == "picked":
            picked = [it["actor"] for it in row["picked"]["candidates"] if it["outcome"] == "picked"]
            return {"kind": "pick", "pick": row["picked"]["pick"], "picked": picked}
        if kind == "hidden":
            return {"kind": "hide" if row["hidden"] else "reveal"}
        if kind == "off_screen":
            return {"kind": "off_screen" if row["off_screen"] else "on_screen"}
        if kind == "cast_ended":
            return {"kind": "cast_landed" if row["interrupted"] is None else "cast_interrupted"}
        return {"kind": row["kind"] if kind == "foreign" else RENAMED.get(kind, kind)}

    def tune(self, setup: Fields) -> Fields:
        decay_before = [self.decay_so_far(actor) for actor in self.actors]
        self.rules, changed = setup["rules"], {spec["name"]: spec for spec in setup["actors"]}
        for actor, before in zip(self.actors, decay_before, strict=True):
            spec = changed.get(actor.spec["name"], actor.spec)
            if spec["hp"] != actor.spec["hp"]:
                if actor.hp and self.rules["authority"] == "aggro":
                    actor.hp = max(1, actor.hp + spec["hp"] - actor.spec["hp"])
                actor.max_hp = max(spec["hp"], actor.hp or 0)
            actor.spec = spec
            for entry in actor.table.values():
                entry.decay_then += self.decay_so_far(actor) - before
        return {"actors": list(changed)}

    def decay_so_far(self, owner: Actor) -> int:
        rate = (self.rules["threat"] | owner.spec["threat"])["decay_per_second"]
        rate = 0 if self.rules["authority"] == "trace" else round(float(rate) * 1000)
        return int(rate * self.battle_tick // self.rules["tick_rate"])

    def change_threat(self, kind: str, row: Fields) -> Fields:
        owner = self.actors[row["owner"]]
        decay = self.decay_so_far(owner)
        entry = owner.table.setdefault(row["source"], Entry())
        regular = significant(entry.regular - (decay - entry.decay_then))
        before = entry.total(regular)
        decayed = entry.total(entry.regular) - before
        if kind in ("threat_add", "threat_set"):
            regular = significant(row["amount"] + (regular if kind == "threat_add" else 0))
        elif kind == "threat_remove":
            regular, entry.parts = 0, []
        elif kind == "threat_end_temporary":
            entry.parts = [part for part in entry.parts if part["taunt"] or part["until"] > self.battle_tick]
        elif kind in ("threat_taunt", "threat_end_taunt"):
            entry.parts = [part for part in entry.parts if not part["taunt"]]
        if "until" in row:
            amount, until = row.get("bonus", row.get("amount")), self.battle_tick + row["until"]
            entry.parts.append({"amount": amount, "until": until, "taunt": kind == "threat_taunt"})
        entry.regular, entry.decay_then = regular, decay

        ledger = {"decayed": decayed, "before": before, "after": entry.total(regular), "regular": regular}
        numbers = {key: thousandths / 1000 for key, thousandths in ledger.items()}
        return {"kind": "threat", "reason": REASONS[row["reason"]], **numbers}

    def tick_tree(self, row: Fields) -> Fields:
        actor, (tree, leaf, _, masks) = self.actors[row["actor"]], row["trace"][:4]
        last, actor.path = actor.path, path_of(tree, leaf, masks)
        names: list[str] = []
        for node in self.trees[tree]["nodes"][: 0 if leaf is None else leaf + 1]:
            names[node["depth"] :] = [node["tag"] if node["name"] is None else node["name"]]
        return {"kind": "nodes" if actor.path == last else "path", "path": names}


class Context:
    """What rows are stored relative to. It starts afresh after every keyframe."""

    def __init__(self) -> None:
        self.slots = {"subject": 0, "source": 0}
        self.tables: dict[str, list[Any]] = {"names": [], "traces": []}
        self.threat_factor = 0

    def slot(self, role: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self.slot(role, item) for item in value]
        if not isinstance(value, int):
            return value
        self.slots[role] += value
        return self.slots[role]

    def interned(self, table: str, value: Any) -> Any:
        if isinstance(value, int):
            return self.tables[table][value]
        if value is not None and len(self.tables[table]) < 65536:
            self.tables[table].append(value)
        return value

    def resolve(self, kind: Fields, name: str, value: Any) -> Any:
        is_plain_field = kind["tag"] >= FIRST_PLAIN_COMMAND and name not in ("actor", "targets")
        if kind["tag"] in PLAIN_EVENTS or is_plain_field:
            return value
        is_command = kind["tag"] >= FIRST_COMMAND
        exception = (kind["name"], name) in (("rejected", "actor"), ("cast", "target"))
        if name in ("source", "from", "to") or exception or (is_command and name == "actor"):
            return self.slot("source", value)
        if name in ("actor", "owner", "target", "targets"):
            return self.slot("subject", value)
        if name in ("label", "verb", "skill", "key", "kind") or (is_command and name == "leaf"):
            return self.interned("names", value)
        if name == "tip" and value:
            return [
                value[0],
                self.slot("source", value[1]),
                *value[2:4],
                self.interned("names", [*value, None][4]),
            ]
        return self.interned("traces", value) if name == "trace" else value

    def rows(self, kinds: dict[int, Fields], stored: list[list[Any]]) -> Iterator[tuple[str, Fields]]:
        """The kind and the fields of each row of a step."""
        row: Fields = {}
        for tag, *values in stored:
            kind, damage = kinds[tag], row
            values += [None] * len(kind["fields"])
            row = {
                name: self.resolve(kind, name, value)
                for name, value in zip(kind["fields"], values, strict=False)
            }
            if tag >= FIRST_COMMAND:
                yield "command", {**row, "do": kind["name"]}
            elif kind["name"] == "threat_of_damage":
                self.threat_factor = self.threat_factor if row["factor"] is None else row["factor"]
                amount, owner = damage["amount"] * self.threat_factor, damage["target"]
                yield "threat_add", {**damage, "target": None, "owner": owner, "reason": 0, "amount": amount}
            elif tag not in DETAILS and (kind["name"] != "foreign" or row["kind"] is not None):
                yield kind["name"], row


def step_events(world: World, rows: list[tuple[str, Fields]]) -> Iterator[Fields]:
    for (kind, row), (next_kind, next_row) in pairwise([*rows, ("", {})]):
        event = {"tick": world.tick, "time": world.tick / world.rules["tick_rate"], "kind": kind}
        event |= world.apply(kind, row)
        given = {key: value for key, value in row.items() if value is not None}
        event |= {
            key: world.name(given[key]) for key in ("actor", "owner", "source", "target") if key in given
        }
        event |= {key: given[key] for key in ("do", "label", "skill", "key") if key in given}
        # The export shows a trace's hit, and the hit points that it left, as one event.
        of_next_hit = kind == "hp" and next_kind in ("damage", "heal") and next_row["target"] == row["actor"]
        if not (of_next_hit and world.rules["authority"] == "trace"):
            yield event


def events(file: BinaryIO) -> Iterator[Fields]:
    for frame_kind, tick, values in frames(file):
        if frame_kind == HEADER:
            if values[0]["oldest_reader"] > 1:
                sys.exit("the recording needs a newer reader")
            kinds = {kind["tag"]: kind for kind in values[0]["kinds"]}
            world, context = World(values[0]["setup"]["rules"]), Context()
        elif frame_kind == KEYFRAME:
            world, context = World(world.rules, values[0][2]), Context()
        for skipped, _, _, rows, *_ in values if frame_kind == STEPS else []:
            world.advance_to(tick + skipped)
            tick = world.tick + 1
            yield from step_events(world, list(context.rows(kinds, rows)))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with open(sys.argv[1], "rb") as recording:
        for line in events(recording):
            print(json.dumps(line))
