"""How the entries of a folder are chosen and ordered."""

import re
from pathlib import PurePath


def natural_order(path: PurePath) -> tuple[list[str | int], str]:
    """A sort key under which `part-2` comes before `part-10`."""
    pieces = re.split(r"([0-9]+)", path.as_posix())
    return [int(piece) if place % 2 else piece.lower() for place, piece in enumerate(pieces)], str(path)


def is_hidden(relative: PurePath) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "_temporary") for part in relative.parts)
