#!/usr/bin/env python3
"""Holds today's command against a release's, on all the files of that release.

usage: files.py OLD_AGGRO NEW_AGGRO RELEASE_FOLDER
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SCENARIO_FOLDERS = ["samples", "cli/tests/rules/scenarios", "cli/tests/format/fixtures/format-1"]
REPORTS = ["info", "state", "stats", "check", "replay"]


@dataclass
class Aggro:
    path: str

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        words = [self.path, *map(str, arguments)]
        return subprocess.run(words, capture_output=True, text=True, check=False)

    def faults(self, *arguments: object) -> Iterator[str]:
        """A fault if the command's answer is not yes."""
        run = self.run(*arguments)
        if run.returncode != 0:
            yield f"{' '.join(run.args)}\n{run.stdout}{run.stderr}"

    def json(self, *arguments: object) -> object:
        return json.loads(self.run(*arguments, "--json").stdout or "null")


def lost_keys(old: object, new: object, path: str = "") -> Iterator[str]:
    """The keys that `old` has and `new` lacks. A value may have been corrected, so none is compared."""
    if isinstance(old, dict) and new is not None:
        for key, value in old.items():
            if isinstance(new, dict) and key in new:
                yield from lost_keys(value, new[key], f"{path}.{key}")
            else:
                yield f"{path}.{key}"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (was, now) in enumerate(zip(old, new, strict=True)):
            yield from lost_keys(was, now, f"{path}[{index}]")


def check_flags(old: Aggro, new: Aggro) -> Iterator[str]:
    listed = old.run("--help").stdout.partition("Options:")[0]
    for command in set(re.findall(r"^  (\w+)", listed, re.MULTILINE)) - {"help"}:
        was, now = (set(re.findall(r"--[a-z-]+", it.run(command, "--help").stdout)) for it in (old, new))
        yield from (f"aggro {command} has lost {flag}" for flag in was - now)


def check_recording(old: Aggro, new: Aggro, recording: Path) -> Iterator[str]:
    if old.run("replay", recording).returncode == 0:
        yield from new.faults("replay", recording)
    yield from new.faults("export", recording, "--format", "jsonl")
    state = old.json("state", recording)
    actors = list(state["actors"])[:2] if isinstance(state, dict) else []
    for question in [[report] for report in REPORTS] + [["why", f"--actor={actor}"] for actor in actors]:
        was, now = (it.json(*question, recording) for it in (old, new))
        for key in lost_keys(was, now or {}):
            yield f"aggro {' '.join(question)} {recording.name} --json has lost {key}"


def check_scenario(old: Aggro, new: Aggro, scenario: Path, scratch: Path) -> Iterator[str]:
    """Each replays what the other recorded, which compares every event and every tick's hash."""
    was, now = scratch / f"{scenario.stem}.old.aggro", scratch / f"{scenario.stem}.new.aggro"
    yield from old.faults("record", scenario, "-o", was, "--force")
    yield from new.faults("record", scenario, "-o", now, "--force")
    yield from new.faults("diff", was, now)
    yield from new.faults("replay", was)
    yield from old.faults("replay", now)


def main(old_path: str, new_path: str, folder: str) -> int:
    old, new, release = Aggro(old_path), Aggro(new_path), Path(folder)
    recordings = sorted(release.rglob("*.aggro"))
    scenarios = sorted(path for name in SCENARIO_FOLDERS for path in (release / name).glob("*.toml"))
    traces = sorted(release.glob("samples/*.jsonl")) + sorted(release.rglob("trace.jsonl"))
    trees = [tree for tree in sorted(release.rglob("*.xml")) if old.run("tree", tree).returncode == 0]
    assert recordings and scenarios and traces and trees

    faults = list(check_flags(old, new))
    with tempfile.TemporaryDirectory() as scratch:
        for recording in recordings:
            faults += check_recording(old, new, recording)
        for scenario in scenarios:
            faults += check_scenario(old, new, scenario, Path(scratch))
        for trace in traces:
            faults += new.faults("import", trace, "-o", Path(scratch, "trace.aggro"), "--force")
        for tree in trees:
            faults += new.faults("tree", tree)

    print(*faults, sep="\n")
    counts = (
        f"{len(recordings)} recordings, {len(scenarios)} scenarios, {len(traces)} traces, {len(trees)} trees"
    )
    print(f"{counts}: {len(faults)} broken promises")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
