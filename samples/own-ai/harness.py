#!/usr/bin/env python3
"""A small AI as a harness: it reads facts on standard input, and writes decisions on standard output.

    aggro test samples/own-ai/fight.toml --with "python3 samples/own-ai/harness.py"

Put your own game's AI in place of `Enemy`. `--endless-taunts` plants the bug that docs/own-ai.md finds.
"""

import json
import math
import sys
from dataclasses import dataclass, field
from typing import Any

Line = dict[str, Any]


def decide(time: float, kind: str, **fields: object) -> None:
    print(json.dumps({"time": time, "kind": kind, **fields}))


@dataclass
class Enemy:
    """A threat table, and the choice of a target from it."""

    name: str
    threat: dict[str, float] = field(default_factory=dict)
    taunts: dict[str, float] = field(default_factory=dict)  # When each ends. The latest is last.
    target: str | None = None

    def set_threat(self, time: float, source: str, value: float) -> None:
        if value != self.threat.get(source, 0):
            decide(time, "threat", owner=self.name, source=source, after=value)
        self.threat[source] = value

    def add_threat(self, time: float, source: str, amount: float) -> None:
        self.set_threat(time, source, max(0, self.threat.get(source, 0) + amount))

    def forget(self, source: str) -> None:
        self.threat.pop(source, None)
        self.taunts.pop(source, None)

    def think(self, time: float, hidden: set[str], margin: float) -> None:
        taunters = [source for source, end in self.taunts.items() if time < end and source not in hidden]
        seen = {source: value for source, value in self.threat.items() if value > 0 and source not in hidden}
        best = max(seen, key=lambda source: seen[source], default=None)
        if taunters:
            best = taunters[-1]
        elif best is not None and self.target in seen and seen[best] < seen[self.target] + margin:
            best = self.target
        if best != self.target:
            self.target = best
            decide(time, "switch", owner=self.name, to=best)


@dataclass
class Game:
    """The enemies, and what they know."""

    has_endless_taunts: bool
    margin: float = 25
    enemies: dict[str, Enemy] = field(default_factory=dict)
    hidden: set[str] = field(default_factory=set)

    def take(self, fact: Line) -> None:
        time, source, enemy = fact["time"], fact.get("source"), self.enemies.get(fact.get("target", ""))
        match fact["kind"]:
            case "rules" if "actor" not in fact:
                self.margin = fact.get("switch_threshold", self.margin)
            case "spawn" | "death" | "leave":
                self.end_life(fact["actor"])
                if fact.get("owner"):
                    self.enemies[fact["actor"]] = Enemy(fact["actor"])
            case "damage" | "add_threat" if enemy and source:
                enemy.add_threat(time, source, fact["amount"])
            case "heal" if source:
                for angered in self.enemies.values():
                    if fact["target"] in angered.threat:
                        angered.add_threat(time, source, fact["amount"] / 2)
            case "taunt" if enemy and source:
                enemy.taunts.pop(source, None)
                enemy.taunts[source] = math.inf if self.has_endless_taunts else time + fact["duration"]
            case "hide":
                self.hidden.add(fact["actor"])
            case "reveal":
                self.hidden.discard(fact["actor"])
            case "think":
                for thinker in self.enemies.values():
                    thinker.think(time, self.hidden, self.margin)

    def end_life(self, actor: str) -> None:
        self.enemies.pop(actor, None)
        self.hidden.discard(actor)
        for enemy in self.enemies.values():
            enemy.forget(actor)


def main() -> None:
    game = Game(has_endless_taunts="--endless-taunts" in sys.argv)
    # Facts are UTF-8, whatever the console's code page is. `json.dumps` writes ASCII.
    for line in sys.stdin.buffer:
        game.take(json.loads(line))


if __name__ == "__main__":
    main()
