#!/usr/bin/env python3
"""Hold aggro's trees against the real BehaviorTree.CPP.

usage: check_trees.py AGGRO      (needs: pip install behaviortreepy)

What `aggro tree --xml` prints must load there. And on random trees, whose leaves give the same
random answers to both, every tick must have the same result and tick and halt the same leaves.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree as Xml

import behaviortreepy as real  # type: ignore[import-untyped]

SAMPLES = Path(__file__).resolve().parents[3] / "samples"
TREES = 600
TICKS = 20
KEYS = ["a", "b"]
VALUES = ["1", "2", "3", "calm", "angry"]
SERIES = ["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "SequenceWithMemory"]
DECORATORS = ["Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure", "RunOnce"]
SWITCHES = [f"Switch{cases}" for cases in range(2, 7)]
BRANCHES = [*SERIES, *DECORATORS, *SWITCHES, "Parallel", "ParallelAll", "IfThenElse", "WhileDoElse"]
# After each child of a SequenceWithMemory, BehaviorTree.CPP ticks the whole tree again. aggro goes
# straight on, as docs/trees.md says. Below these nodes the two come to the same.
RESUMING = {"Sequence", "Fallback", "SequenceWithMemory", "IfThenElse", *DECORATORS}
# A game's leaves, a subtree that is used twice, and aggro's own spelling of a node.
AWKWARD = """<root><BehaviorTree ID="awkward"><Selector><Condition ID="Enraged"/><SubTree ID="part"/>
    <ReactiveSequence><SubTree ID="part"/><SubTree ID="guard"/><Wait time="2"/><Attack/></ReactiveSequence></Selector>
  </BehaviorTree><BehaviorTree ID="part"><Cooldown seconds="3"><Roar/></Cooldown></BehaviorTree>
  <TreeNodesModel><Action ID="Roar"><input_port name="volume" default="7"/></Action>
    <Action ID="Wait"><input_port name="time"/></Action><Action ID="Attack" owner="game"/></TreeNodesModel></root>"""


def load(text: str) -> None:
    """Loads a file, with a stand-in for each node that its model declares."""
    root, factory = Xml.fromstring(text), real.BehaviorTreeFactory()
    register = {
        "Action": factory.register_simple_action,
        "Condition": factory.register_simple_condition,
        "Decorator": factory.register_simple_decorator,
    }
    for model in root.findall("TreeNodesModel/*"):
        register[model.tag](model.attrib["ID"], lambda *_: real.NodeStatus.SUCCESS)
        # Python cannot give a node ports. So those that the model lists are taken off, and any other is refused.
        for node in root.findall(f"BehaviorTree//{model.attrib['ID']}"):
            for port in model:
                node.attrib.pop(port.attrib["name"], None)
    factory.create_tree_from_text(Xml.tostring(root, encoding="unicode"))


def check_printed_trees(aggro: str, folder: Path) -> None:
    (folder / "awkward.xml").write_text(AWKWARD, encoding="utf-8")
    files = [*sorted(SAMPLES.glob("trees/*.xml")), folder / "awkward.xml"]
    names = [
        f"{path}#{tree.attrib['ID']}" for path in files for tree in Xml.parse(path).findall("BehaviorTree")
    ]
    for name in ["guard", "mage", *names]:
        printed = subprocess.run(
            [aggro, "tree", name, "--xml"], check=True, capture_output=True, encoding="utf-8"
        )
        try:
            load(printed.stdout)
        except RuntimeError as error:
            sys.exit(f"BehaviorTree.CPP refuses {name}: {error}")
    print(f"{len(names) + 2} printed trees load in BehaviorTree.CPP")


@dataclass
class RandomTree:
    dice: random.Random
    # The answers that each leaf can give, by its name.
    leaves: dict[str, list[str]] = field(default_factory=dict)

    def root(self) -> Xml.Element:
        """A tree under a guard, which halts it now and then."""
        root = Xml.Element("ReactiveSequence", name="root")
        root.extend([self.leaf(["success"] * 7 + ["failure"]), self.branch(self.dice.randint(1, 4), True)])
        return root

    def leaf(self, answers: list[str]) -> Xml.Element:
        name = f"leaf{len(self.leaves)}"
        self.leaves[name] = answers
        return Xml.Element("Host" if "running" in answers else "Instant", name=name)

    def node(self, depth: int, resumes: bool) -> Xml.Element:
        roll, key = self.dice.random(), self.dice.choice(KEYS)
        if depth > 0 and roll < 0.6:
            return self.branch(depth, resumes)
        if roll > 0.97:
            return Xml.Element("UnsetBlackboard", key=key)
        if roll > 0.87:
            return Xml.Element("SetBlackboard", output_key=key, value=self.dice.choice(VALUES))
        return self.leaf(["success", "success", "failure", "running", "running"])

    def branch(self, depth: int, resumes: bool) -> Xml.Element:
        dice = self.dice
        tag = dice.choice([tag for tag in [*BRANCHES, "RunOnce"] if resumes or tag != "SequenceWithMemory"])
        node, count = Xml.Element(tag), 1 if tag in DECORATORS else dice.randint(1, 3)
        if tag in ("IfThenElse", "WhileDoElse"):
            # BehaviorTree.CPP throws if the condition is skipped. And except in an IfThenElse of three, it does
            # not reset a condition that can run, which then repeats its last answer without being asked.
            count = dice.randint(1, 2)
            can_run = tag == "IfThenElse" and count == 2
            node.append(self.leaf(["success", "failure", *(["running"] if can_run else [])]))
        elif tag in SWITCHES:
            count = int(tag[-1]) + 1
            node.set("variable", f"{{{dice.choice(KEYS)}}}")
            node.attrib.update({f"case_{case}": dice.choice(VALUES) for case in range(1, count)})
        elif tag == "RunOnce":
            node.set("then_skip", dice.choice(["true", "true", "false"]))
        elif tag.startswith("Parallel"):
            for port in ["success_count", "failure_count"] if tag == "Parallel" else ["max_failures"]:
                node.set(port, str(dice.choice([-1, dice.randint(1, count)])))
        node.extend([self.node(depth - 1, resumes and tag in RESUMING) for _ in range(count)])
        return node


def real_ticks(xml: str, answers: list[dict[str, str]]) -> Iterator[dict[str, str]]:
    """What becomes of each leaf and of the root on each tick, in BehaviorTree.CPP."""
    given: dict[str, str] = {}
    results: dict[str, str] = {}

    def tick(leaf: Any) -> Any:
        results[leaf.name()] = given[leaf.name()]
        return getattr(real.NodeStatus, given[leaf.name()].upper())

    def halt(leaf: Any) -> None:
        results[leaf.name()] = "halted"

    factory = real.BehaviorTreeFactory()
    factory.register_simple_stateful_action("Host", tick, tick, halt)
    factory.register_simple_action("Instant", tick)
    tree = factory.create_tree_from_text(xml)
    for given in answers:
        results = dict.fromkeys(given, "idle")
        status = tree.tick_once().name.lower()
        yield results | {"root": status}


def scenario(seed: int) -> dict[str, Any]:
    """A scenario of one random tree, which expects what BehaviorTree.CPP does."""
    tree = RandomTree(random.Random(seed))
    nodes = Xml.tostring(tree.root(), encoding="unicode")
    model = '<TreeNodesModel><Action ID="Instant"/></TreeNodesModel>'
    xml = f'<root BTCPP_format="4"><BehaviorTree ID="t">{nodes}</BehaviorTree>{model}</root>'
    answers = [
        {leaf: tree.dice.choice(choices) for leaf, choices in tree.leaves.items()} for _ in range(TICKS)
    ]
    return {
        "duration": TICKS - 1,
        "tick_rate": 1,
        "trees": [xml],
        "actors": [{"name": "A", "team": "a", "tree": "t"}],
        "commands": [
            {"at": at, "actor": "A", "do": "answer", "leaf": leaf, "status": status}
            for at, given in enumerate(answers)
            for leaf, status in given.items()
        ],
        "expect": [
            {"at": at, "actor": "A", "nodes": results} for at, results in enumerate(real_ticks(xml, answers))
        ],
    }


def check_random_trees(aggro: str, folder: Path) -> None:
    scenarios = [scenario(seed) for seed in range(TREES)]
    used = {node.tag for each in scenarios for node in Xml.fromstring(each["trees"][0]).iter()}
    if missing := {*BRANCHES, "SetBlackboard", "UnsetBlackboard"} - used:
        sys.exit(f"no random tree has {missing}")
    for seed, each in enumerate(scenarios):
        (folder / f"{seed}.json").write_text(json.dumps(each), encoding="utf-8")
    tested = subprocess.run([aggro, "test", folder], check=False, capture_output=True, encoding="utf-8")
    if tested.returncode != 0:
        sys.exit(
            f"{tested.stdout}{tested.stderr}aggro differs from BehaviorTree.CPP; each file is named for its seed"
        )

    planted = scenarios[0]
    planted["expect"][0]["nodes"]["root"] = "idle"
    (folder / "0.json").write_text(json.dumps(planted), encoding="utf-8")
    if subprocess.run([aggro, "test", folder / "0.json"], check=False, capture_output=True).returncode != 1:
        sys.exit("a planted difference went unnoticed")
    print(f"{TREES} random trees do the same as in BehaviorTree.CPP, for {TICKS} ticks each")


if __name__ == "__main__":
    for check in (check_printed_trees, check_random_trees):
        with tempfile.TemporaryDirectory() as temporary:
            check(sys.argv[1], Path(temporary))
