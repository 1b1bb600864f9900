#!/usr/bin/env python3
"""Hold samples/read_recording.py against `aggro export`.

usage: check_python_reader.py AGGRO      (needs: pip install msgpack zstandard)

The two must give the same events, and agree on every field that the sample prints.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parents[2] / "samples"


def run(*command: str | Path) -> list[str]:
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout.split("\n")[:-1]


def recordings(aggro: str, folder: Path) -> Iterator[Path]:
    """The kept fixtures, the samples, the worked rules, and a cut, a capped and a recovered recording."""
    yield from sorted(HERE.glob("fixtures/*/*.aggro"))
    for scenario in sorted([*SAMPLES.glob("*.toml"), *HERE.glob("../rules/scenarios/*.toml")]):
        run(aggro, "record", scenario, "-o", path := folder / f"{scenario.stem}.aggro")
        yield path

    long = (aggro, "record", HERE / "fixtures/fight.toml", "--set", "duration=300", "-o")
    run(*long, path := folder / "capped.aggro", "--max-size", "60kB")
    yield path
    run(*long, path := folder / "cut.aggro")
    whole = bytearray(path.read_bytes())
    path.write_bytes(whole[: len(whole) // 2])
    yield path
    whole[len(whole) // 2] ^= 1
    (folder / "damaged.aggro").write_bytes(whole)
    run(aggro, "recover", folder / "damaged.aggro", "-o", path := folder / "recovered.aggro")
    yield path


def check(aggro: str, recording: Path) -> None:
    exported = run(aggro, "export", recording, "--format", "jsonl")
    read = run(sys.executable, SAMPLES / "read_recording.py", recording)
    for ours, theirs in zip(exported, read, strict=False):
        if not json.loads(theirs).items() <= json.loads(ours).items():
            sys.exit(f"{recording.name} differs:\n  aggro:  {ours}\n  Python: {theirs}")
    if not exported or len(exported) != len(read):
        sys.exit(f"{recording.name}: aggro has {len(exported)} events, and Python {len(read)}")
    print(f"{recording.name}: {len(read)} events agree")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        for each in recordings(sys.argv[1], Path(scratch)):
            check(sys.argv[1], each)
