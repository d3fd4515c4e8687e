"""The one place that starts semgrep.

It runs the engine, semgrep-core, on an explicit list of files. That leaves out all that the `semgrep`
command adds: metrics, version checks, settings, logs, git, ignore files and limits on file size.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from scoring.icd.installation import semgrep_program

_RULE_SECONDS = 10  # For one rule on one file.
_POLL_SECONDS = 0.01


class SemgrepError(Exception):
    """semgrep gave no answer that can be trusted."""


class CrashError(SemgrepError):
    """semgrep died or hung, which one of the files may have caused."""


def run_semgrep(
    language: str,
    rules: list[dict[str, Any]],
    files: Mapping[str, bytes],
    timeout: float,
    cancel: threading.Event,
) -> dict[str, Any]:
    """Scans the named contents in one process and returns its JSON output."""
    _check(cancel)
    try:
        with tempfile.TemporaryDirectory(prefix="inspector-icd-", ignore_cleanup_errors=True) as name:
            folder = Path(name).absolute()
            for file_name, content in files.items():
                _check(cancel)
                (folder / file_name).write_bytes(content)
            targets = ["Targets", [_target(file_name, language) for file_name in files]]
            (folder / "targets.json").write_text(json.dumps(targets), "utf-8")
            (folder / "rules.json").write_text(json.dumps({"rules": rules}, default=str), "utf-8")
            return _read_output(folder, _execute(folder, timeout, cancel))
    except OSError as error:
        raise SemgrepError(f"semgrep could not be run: {error}") from error


def _check(cancel: threading.Event) -> None:
    if cancel.is_set():
        raise SemgrepError("the scan was cancelled")


def _target(file_name: str, language: str) -> list[Any]:
    path = {"fpath": file_name, "ppath": f"/{file_name}"}
    return ["CodeTarget", {"path": path, "analyzer": language, "products": ["sast"]}]


def _environment(folder: Path) -> dict[str, str]:
    foreign = ("SEMGREP_", "PYTEST_SEMGREP_", "OTEL_", "OCAML", "CAMLRUNPARAM")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    if getattr(sys, "frozen", False):
        # PyInstaller puts its own libraries first, and they clash with those that semgrep ships.
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.pop("LD_LIBRARY_PATH_ORIG", None):
            environment["LD_LIBRARY_PATH"] = original
    # semgrep runs `uname` as it starts, and a launcher may have left it no PATH to find that on.
    environment["PATH"] = os.pathsep.join(filter(None, (environment.get("PATH"), os.defpath)))
    environment["OCAMLRUNPARAM"] = "s=2M,o=400"  # Collecting garbage less often makes batches quicker.
    # Whatever semgrep writes goes away with the folder, even after a kill.
    private = ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TMPDIR", "TEMP", "TMP")
    return environment | dict.fromkeys(private, str(folder))


def _execute(folder: Path, timeout: float, cancel: threading.Event) -> int:
    command = [str(semgrep_program()), "-json_nodots", "-j", "1", "-rules", "rules.json"]
    command += ["-targets", "targets.json", "-timeout", str(_RULE_SECONDS), "-timeout_threshold", "1"]
    with (folder / "stdout").open("wb") as stdout, (folder / "stderr").open("wb") as stderr:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=_environment(folder),
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        try:
            deadline = time.monotonic() + timeout
            while process.poll() is None:
                _check(cancel)
                if time.monotonic() > deadline:
                    raise CrashError(f"semgrep timed out after {timeout:g} s")
                time.sleep(_POLL_SECONDS)
            return process.returncode
        finally:
            if process.poll() is None:
                _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    import psutil

    # INSPECTOR_SEMGREP may name a wrapper script, whose children would outlive it.
    children = []
    with suppress(psutil.Error):
        children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    process.wait()


def _read_output(folder: Path, exit_code: int) -> dict[str, Any]:
    try:
        output = json.loads((folder / "stdout").read_text("utf-8", "replace"))
    except ValueError:
        output = None
    if exit_code == 0 and isinstance(output, dict):
        return output
    if exit_code < 0:
        raise CrashError(f"semgrep was killed by signal {-exit_code}")
    complaint = (folder / "stderr").read_text("utf-8", "replace").strip().rpartition("\n")[2]
    with suppress(LookupError, TypeError):
        complaint = str(output["errors"][0]["message"])
    raise CrashError(f"semgrep exited with code {exit_code} and no result. {complaint[:300]}".strip())
