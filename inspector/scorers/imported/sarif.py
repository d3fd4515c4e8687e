"""Reading SARIF 2.1. It is data: nothing in it is run or fetched."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from inspector.core.errors import FileError
from inspector.core.limits import MAX_RECORD_SIZE, megabytes
from scoring.icd.source_files import DIGEST_LENGTH

SUFFIXES = (".sarif", ".json")
MANIFEST = "manifest.json"
MANIFEST_FORMAT, MANIFEST_VERSION = "codegen-inspector sources", 1

_KEY = re.compile(rf"_([0-9a-f]{{{DIGEST_LENGTH}}}\.[a-z]+)$")
_CWE = re.compile(r"(?i)\bcwe[-/: ]0*(\d+)")
_SEVERITIES = {"error": "ERROR", "warning": "WARNING"}
_COUNTS_BYTES = ("bandit", "semgrep")  # Their columns are UTF-8 offsets, which SARIF has no word for.
_REGION = ("startLine", "startColumn", "endLine", "endColumn", "charOffset", "charLength")

Json = Mapping[str, Any]


class Result(NamedTuple):
    rule: str
    cwe: str
    severity: str
    message: str
    region: dict[str, int]
    encoding: str  # Columns count its code units.


@dataclass
class Scan:
    """What one tool said. Files are known by the key that ends their names."""

    tool: str
    version: str
    total: int = 0  # Results, with those on files that are not ours.
    results: dict[str, list[Result]] = field(default_factory=dict)
    read: set[str] = field(default_factory=set)
    failed: set[str] = field(default_factory=set)
    caveat: str = ""


def is_sarif(named: object) -> bool:
    return isinstance(named, str | os.PathLike) and Path(named).suffix.lower() in SUFFIXES


def checked_name(named: str | os.PathLike[str]) -> Path:
    if not is_sarif(named):
        raise FileError(Path(named), f"a file of findings is SARIF, and ends in {' or '.join(SUFFIXES)}")
    return Path(named)


def _json(path: Path) -> Any:
    if not path.is_file():
        raise FileError(path, "there is no such file")
    if path.stat().st_size > MAX_RECORD_SIZE:
        raise FileError(path, f"it is larger than {megabytes(MAX_RECORD_SIZE)}")
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"it is not JSON: {error}") from error


def read_sarif(path: Path) -> list[Scan]:
    log = _json(path)
    if not isinstance(log, dict) or not isinstance(log.get("runs"), list) or not log["runs"]:
        raise FileError(path, "it is not SARIF, or holds no run; ask the scanner for SARIF output")
    if not str(log.get("version", "2.1")).startswith("2."):
        raise FileError(path, f"it is SARIF {log['version']}; only 2.1 can be read")
    scans: dict[str, Scan] = {}
    try:
        for run in log["runs"]:
            driver = run["tool"]["driver"]
            tool, version = _text(driver["name"]), driver.get("semanticVersion") or driver.get("version")
            _add_run(scans.setdefault(tool, Scan(tool, _text(version or ""))), run, path)
    except FileError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise FileError(path, f"its SARIF is damaged: {cause}") from error
    return list(scans.values())


def _text(value: object) -> str:
    return str(value).encode(errors="replace").decode()


def _key(uri: str) -> str:
    """Only the file's name counts, so any kind of URI will do, from any machine."""
    return found[1] if (found := _KEY.search(unquote(uri))) else ""


def _place(holder: Json, run: Json) -> tuple[str, Json]:
    """The URI and the region of a result or a notification."""
    physical = (holder.get("locations") or [{}])[0].get("physicalLocation") or {}
    artifact = physical.get("artifactLocation") or {}
    if "uri" not in artifact and artifact.get("index", -1) >= 0:
        artifact = run["artifacts"][artifact["index"]]["location"]
    return artifact.get("uri", ""), physical.get("region") or {}


def _results(run: Json) -> Iterator[tuple[str, Result]]:
    tool = run["tool"]
    listed = tool["driver"].get("rules") or []
    extended = (rule for each in tool.get("extensions") or () for rule in each.get("rules") or ())
    rules = {rule.get("id"): rule for rule in (*extended, *listed)}
    usual = "utf-8" if tool["driver"]["name"].lower().startswith(_COUNTS_BYTES) else "utf-16-le"
    kinds = {"unicodeCodePoints": "utf-32-le", "utf16CodeUnits": "utf-16-le"}
    encoding = kinds.get(run.get("columnKind", ""), usual)
    for result in run.get("results") or ():
        if result.get("kind") in ("pass", "notApplicable") or result.get("baselineState") == "absent":
            continue
        name = result.get("ruleId") or result.get("rule", {}).get("id")
        if not name and result.get("ruleIndex", -1) >= 0:
            name = listed[result["ruleIndex"]]["id"]
        rule = rules.get(name, {})
        cwe = _CWE.search(str([each.get("properties", {}).get("tags") for each in (result, rule)]))
        level = result.get("level") or rule.get("defaultConfiguration", {}).get("level", "warning")
        message = result.get("message", {}).get("text") or rule.get("shortDescription", {}).get("text", "")
        uri, region = _place(result, run)
        yield (
            uri,
            Result(
                _text(name or "unnamed"),
                f"CWE-{cwe[1]}" if cwe else "",
                _SEVERITIES.get(level, "INFO"),
                _text(message),
                {part: int(region[part]) for part in _REGION if region.get(part) is not None},
                encoding,
            ),
        )


def _add_run(scan: Scan, run: Json, path: Path) -> None:
    uris = []
    for uri, result in _results(run):
        scan.total += 1
        if key := _key(uri):
            uris.append(uri)
            scan.results.setdefault(key, []).append(result)
    invocations = run.get("invocations") or ()
    for invocation in invocations:
        for kind in ("toolExecutionNotifications", "toolConfigurationNotifications"):
            for notice in invocation.get(kind) or ():
                if notice.get("level", "warning") in _SEVERITIES:
                    # Some tools name the file only in the message.
                    words = re.findall(r"[\w.]*\w", notice.get("message", {}).get("text", ""))
                    scan.failed.update(filter(None, map(_key, (_place(notice, run)[0], *words))))
    if run.get("results") is None or any(each.get("executionSuccessful") is False for each in invocations):
        scan.caveat = "its run did not finish, so no row counts as clean"
        return
    listed = [each.get("location", {}).get("uri", "") for each in run.get("artifacts") or ()]
    listed += run.get("properties", {}).get("metrics", ())  # Bandit's list of the files that it read.
    read = set(filter(None, map(_key, listed)))
    if not read and (exported := _exported(path, uris)) is not None:
        endings = {Path(_key(uri)).suffix for uri in uris}
        read = {key for key in exported if Path(key).suffix in endings}
        scan.caveat = (
            "it does not list the files that it read, so it is taken to have read "
            f"the exported ones of the kinds that it reports on ({', '.join(sorted(endings)) or 'none'})"
        )
    elif not read:
        scan.caveat = (
            "it lists no exported file as read, so no row counts as clean; "
            f"keep it in the folder that has {MANIFEST}"
        )
    scan.read |= read


def _exported(sarif: Path, uris: list[str]) -> set[str] | None:
    """The files in the manifest, if that is beside the SARIF file or in a folder there that results name."""
    folders = (unquote(uri).replace("\\", "/").split("/")[-2:-1] for uri in uris[:1])
    for folder in (*(name for names in folders for name in names if name.isprintable()), ""):
        if (path := sarif.parent / folder / MANIFEST).is_file():
            manifest = _json(path)
            if isinstance(manifest, dict) and manifest.get("format") == MANIFEST_FORMAT:
                if manifest["format_version"] > MANIFEST_VERSION:
                    raise FileError(path, "a newer version of codegen-inspector wrote it; upgrade to read it")
                return {_key(name) for row in manifest["rows"] for name in row["files"]}
    return None


def span(text: str, result: Result) -> tuple[int, int] | None:
    """Where a result lies in its file's text. None if the file has no such line."""
    region = result.region
    unit = len("a".encode(result.encoding))

    def after(start: int, end: int, units: int) -> int:
        encoded = text[start:end].encode(result.encoding, "replace")
        return start + len(encoded[: max(units, 0) * unit].decode(result.encoding, "ignore"))

    if "startLine" not in region:
        if (offset := region.get("charOffset", -1)) < 0:
            return 0, len(text)
        return after(0, len(text), offset), after(0, len(text), offset + region.get("charLength", 1))
    lines = [found.span(1) for found in re.finditer(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)", text)]
    if not 1 <= (first := region["startLine"]) <= len(lines):
        return None
    top, bottom = lines[first - 1], lines[min(max(region.get("endLine", first), first), len(lines)) - 1]
    start = after(*top, region.get("startColumn", 1) - 1)
    end = after(*bottom, region["endColumn"] - 1) if "endColumn" in region else bottom[1]
    return start, end if end > start else max(bottom[1], start + 1)
