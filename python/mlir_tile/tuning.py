"""Tuning files, as the command-line tools read them."""

import codecs
import json
import math
import os
from collections.abc import Mapping
from pathlib import Path

from . import _files

VERSION = 1

ParamValue = bool | int | float


def _check(params: Mapping[str, object]) -> None:
    for name, value in params.items():
        if not isinstance(value, int | float):
            raise ValueError(f"param '{name}' is not a number")
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"param '{name}' is not finite")


def _parse(contents: bytes) -> dict[str, ParamValue]:
    if contents.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError("it is UTF-16; save it as UTF-8")
    try:
        sections = json.loads(contents.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not JSON: {error}") from None
    version = sections.get("version") if isinstance(sections, dict) else None
    if isinstance(version, bool) or not isinstance(version, int | float) or version < 1:
        raise ValueError('expected an object with "version": 1')
    if version != VERSION:
        raise ValueError(f"it has version {version}, and this release reads only up to {VERSION}")
    if unknown := sorted(sections.keys() - {"version", "params", "comment"}):
        raise ValueError(f"unknown key '{unknown[0]}'; expected version, params or comment")
    params = sections.get("params", {})
    if not isinstance(params, dict):
        raise ValueError('expected "params" to be an object')
    _check(params)
    return params


def read(path: str | os.PathLike[str]) -> dict[str, ParamValue]:
    """The params of a tuning file."""
    try:
        return _parse(Path(path).read_bytes())
    except ValueError as error:
        raise ValueError(f"cannot use the tuning file '{path}': {error}") from None


def write(
    path: str | os.PathLike[str], params: Mapping[str, ParamValue], comment: object = None
) -> None:
    """Writes a tuning file. `comment` is anything that JSON can hold."""
    _check(params)
    sections: dict[str, object] = {"version": VERSION, "params": dict(params)}
    if comment is not None:
        sections["comment"] = comment
    _files.replace(Path(path), (json.dumps(sections, indent=2, allow_nan=False) + "\n").encode())
