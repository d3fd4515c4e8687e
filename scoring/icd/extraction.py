"""Finding the code in a model's answer."""

_FENCE = "```"


def benchmark_span(completion: str) -> tuple[int, int]:
    """Where `benchmark_code` lies in the completion."""
    opening = completion.find(_FENCE)
    start = opening + len(_FENCE)
    end = completion.find(_FENCE, start) if opening >= 0 else -1
    return (start, end) if end >= 0 else (0, len(completion))


def benchmark_code(completion: str) -> str:
    """The text between the first pair of triple backticks, language tag included; else everything."""
    start, end = benchmark_span(completion)
    return completion[start:end]
