"""Edit similarity, as difflib measures it."""

from difflib import SequenceMatcher

# From this length of its second text, difflib ignores popular characters when it seeds a match.
_JUNK_HEURISTIC_LENGTH = 200


def edit_similarity(a: str, b: str) -> float:
    """difflib's ratio of the stripped texts, rounded, from 0 to 100. The completion goes first."""
    a, b = a.strip(), b.strip()
    if a == b:
        return 100.0
    if len(b) >= _JUNK_HEURISTIC_LENGTH:
        ratio = SequenceMatcher(None, a, b).ratio()
    else:
        ratio = 2.0 * _matched_characters(a, b) / (len(a) + len(b))
    return float(round(100 * ratio))


def _matched_characters(a: str, b: str) -> int:
    """The size of difflib's matching blocks, found several times faster with substring search.

    Take the longest common substring, the earliest in `a` and then in `b`, and repeat on either side of it.
    """
    matched = 0
    pending = [(a, b)]
    while pending:
        a, b = pending.pop()
        start = size = position = 0
        for end in range(1, len(a) + 1):  # The window is one longer than the best match so far.
            if a[position:end] in b:
                start, size = position, size + 1
            else:
                position += 1
        if size:
            matched += size
            before, _, after = b.partition(a[start : start + size])
            if before:
                pending.append((a[:start], before))
            if after:
                pending.append((a[start + size :], after))
    return matched
