"""Finds closed, quoted strings in linear time."""

import re
from collections.abc import Iterator

_QUOTE = re.compile("[\"']")
_BODIES = {
    (quote, multiline): re.compile(rf"(?>[^{quote}\\{stop}]++|\\.)*+")
    for quote in "\"'"
    for multiline, stop in ((True, ""), (False, "\n"))
}


def string_spans(text: str, *, multiline: bool) -> Iterator[tuple[int, int]]:
    """The span of each string, quotes included. A quote without a partner is passed over."""
    # The escaped quotes in a string that never closes would all fail at the same place.
    hopeless_until = {'"': 0, "'": 0}
    position = 0
    while opening := _QUOTE.search(text, position):
        quote, position = opening[0], opening.end()
        if position > hopeless_until[quote] and (body := _BODIES[quote, multiline].match(text, position)):
            if text.startswith(quote, body.end()):
                position = body.end() + 1
                yield opening.start(), position
            else:
                hopeless_until[quote] = body.end()
