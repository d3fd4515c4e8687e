"""The real window on a million rows. It uses the display that there is, or else Xvfb."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from inputs import cceval_files
from processes import measure


def probe(job, *files, script="window_probe.py"):
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"BENCHMARK_STARTED": str(time.time()), "INSPECTOR_HOME": home}
        command = [sys.executable, Path(__file__).with_name(script), job, *files]
        process = psutil.Popen(command, env=environment, stdout=subprocess.PIPE)
        yield from map(json.loads, process.stdout)
        if process.wait():
            raise SystemExit(f"the window failed in {job}")


def start(_folder):
    times = sorted(value for _ in range(5) for _, value in probe("start"))
    yield "window on screen, median of 5 warm starts", times[2]


def million(folder):
    paths = cceval_files(folder, 20_000, 5, 10)
    script = (
        "import sys, time, pandas; t = time.perf_counter(); [pandas.read_parquet(p) for p in sys.argv[1:]]"
    )
    seconds = subprocess.check_output(
        [sys.executable, "-c", f"{script}; print(time.perf_counter() - t)", *paths]
    )
    yield "pandas.read_parquet alone", f"{float(seconds):.2f} s"
    yield "pandas.read_parquet as a process", f"{measure(sys.executable, '-c', script, *paths).seconds:.2f} s"
    yield from probe("browse", *paths)


def simulation(_folder):
    return probe("simulation")


def huge_texts(folder):
    row = {"language": "python", "prompt": "x = ", "reference": "f(a)", "completion": "f(b)"}
    rows = [
        row,
        row | {"prompt": "y = g(1, 2)\n" * 440_000 + "x = "},
        row | {"completion": "f(" + "a, " * 33_333},
    ]
    (folder / "huge.jsonl").write_text("".join(json.dumps(each) + "\n" for each in rows))
    return probe("huge_texts", folder / "huge.jsonl")


def editing(folder):
    return probe("editing", *cceval_files(folder, 100, 1, 1))
