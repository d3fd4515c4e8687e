"""The files that make some shards a folder which Hugging Face's `load_from_disk` takes."""

import json
import secrets
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from inspector.read.formats.saved_dataset import INDEX
from inspector.read.loose_values import record


def describe(source: Path, target: Path, shards: Sequence[Path]) -> None:
    """`shards` are those of `source` that were written to `target`. A split with none is left out."""
    by_split = defaultdict(list)
    for shard in shards:
        by_split[shard.parent.relative_to(source)].append({"filename": shard.name})
    for split, files in by_split.items():
        state, info = (
            record(json.loads(path.read_bytes())) if (path := source / split / name).is_file() else {}
            for name in ("state.json", "dataset_info.json")
        )
        # With the old fingerprint, `map` would take its cached results for the whole set.
        state |= {"_data_files": files, "_fingerprint": secrets.token_hex(8)}
        for stale in ("splits", "dataset_size", "size_in_bytes"):
            info.pop(stale, None)
        (target / split / "state.json").write_text(json.dumps(state, indent=2))
        (target / split / "dataset_info.json").write_text(json.dumps(info, indent=2))
    if by_split and (source / INDEX).is_file():
        (target / INDEX).write_text(json.dumps({"splits": [split.name for split in by_split]}))
