"""From source to a module. MLIR is loaded by the first function here that is called."""

import functools
import linecache
import os
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from . import _files, tuning
from . import cache as _cache
from .errors import CompileError, Diagnostic, EmulationWarning, TileError
from .module import Library
from .tuning import ParamValue

if TYPE_CHECKING:
    import mlir_tile._compiler as _compiler
else:

    class _Extension:
        def __getattr__(self, name):
            import importlib

            try:
                return getattr(importlib.import_module("._compiler", __package__), name)
            except ImportError as error:
                message = f"compiling needs the LLVM and MLIR 22 of this build: {error}"
                raise TileError(message) from error

    _compiler = _Extension()

_T = TypeVar("_T")

REFERENCE = "reference"
_SOURCE_SUFFIXES = (".mlir", ".mlirbc", ".ttir")
_TEXT_KINDS = ("llvm", "ptx", "amdgcn", "air", "ipu-asm")
_announced: set[str] = set()


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _decode(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


@functools.cache
def _find_device(target: str, emulate: bool) -> "_compiler.Device":
    return _compiler.Device(_encode(target), emulate)


def _find_ptxas(target: str) -> bytes:
    """That of NVIDIA's wheel, unless PATH has one. If empty, the compiler searches."""
    if not target.startswith("sm_") or shutil.which("ptxas"):
        return b""
    found = (file for root in sys.path for file in Path(root).glob("nvidia/*/bin/ptxas"))
    return os.fsencode(next(found, ""))


def targets() -> list[str]:
    """The values of `target`."""
    return [REFERENCE, *_compiler.targets()]


def default_target() -> str:
    """The target of the best GPU here, or else "sm_90", which is then emulated."""
    return _find_device("", False).target


class _Job(NamedTuple):
    """All that the compiler is told."""

    source: bytes
    name: str
    device: "_compiler.Device"
    entry: str
    options: str

    def native_options(self, prefix: str = "", tuning_file: bytes = b"") -> "_compiler.Options":
        target, entry, options = map(
            _encode, (self.device.target, self.entry, prefix + self.options)
        )
        ptxas = _find_ptxas(self.device.target)
        return _compiler.Options(target, entry, options, ptxas, tuning_file)

    def parse(self) -> "_compiler.Program":
        return _compiler.Program(self.source, _encode(self.name))

    def _quote(self, diagnostic: Diagnostic) -> str:
        """The message, with the line that it is about."""
        if diagnostic.file == self.name and not self.source.startswith(b"ML\xefR"):
            lines = _decode(self.source).removeprefix("\ufeff").split("\n")
            line = "".join(lines[diagnostic.line - 1 : diagnostic.line]).rstrip()
        elif "\0" in diagnostic.file:
            line = ""
        else:
            line = linecache.getline(diagnostic.file, diagnostic.line).rstrip()
        # Columns count bytes.
        if not line or diagnostic.column > len(_encode(line)) + 1 or len(line) > 500:
            return str(diagnostic)
        lead = _encode(line)[: max(diagnostic.column - 1, 0)].decode(errors="ignore")
        margin = re.sub(r"\S", " ", lead)
        return f"{diagnostic}\n{line}\n{margin}^"

    def check(self, program: "_compiler.Program", result: _T | None) -> _T:
        if result is not None:
            return result
        # Each version of a launch may meet the same error.
        messages = dict.fromkeys(Diagnostic(*fields) for fields in program.take_diagnostics())
        errors = [message for message in messages if message.severity != "remark"]
        raise CompileError("\n".join(map(self._quote, errors)), errors)

    def build(self) -> bytes:
        program = self.parse()
        bundle = self.check(program, program.build(self.device, self.native_options()))
        for fields in dict.fromkeys(program.take_diagnostics()):
            if fields[0] == "warning":
                warnings.warn(self._quote(Diagnostic(*fields)), stacklevel=2)
        return bundle

    def key(self) -> str:
        build = self.device.key(self.native_options())
        return _cache.key(build, self.source, self.name, self.entry, self.options)


def fingerprint(target: str | None = None, emulate: bool = False) -> str:
    """Changes with the device, this build of the compiler, and the toolkit."""
    job = _Job(b"", "", _find_device(target or "", emulate), "", "")
    return _cache.key(job.key(), job.device.description)


class _Explanation(NamedTuple):
    stages: Mapping[str, str]
    remarks: list[Diagnostic]
    report: str


def _name_stages(stages: Iterable[tuple[str, bytes]]) -> Mapping[str, str]:
    named: dict[str, str] = {}
    for name, text in stages:
        runs = sum(known.partition("#")[0] == name for known in named)
        named[f"{name}#{runs + 1}" if runs else name] = _decode(text)
    return MappingProxyType(named)


class Module(Library):
    """What `compile` returns. `stages`, `remarks` and `report` compile again when first read."""

    def __init__(self, job: _Job, bundle: bytes, from_cache: bool) -> None:
        self._job = job
        self.device = job.device.description
        self.emulated = bool(job.device.why_emulated)
        self.from_cache = from_cache
        super().__init__(job.device.load(bundle))

    @property
    def source(self) -> str:
        return _decode(self._job.source)

    def _compile(
        self, explains: bool = False, tuning_file: bytes = b""
    ) -> tuple["_compiler.Program", list[tuple[str, bytes]]]:
        if self.target == REFERENCE:
            raise TileError("the reference interpreter has no code; compile for another target")
        program = self._job.parse()
        options = self._job.native_options(self._job.device.pipeline_options, tuning_file)
        stages = program.compile(options, explains)
        return program, self._job.check(program, stages)

    @functools.cached_property
    def _explanation(self) -> _Explanation:
        stages = [("source", self._job.source)]
        if self.target == REFERENCE:
            return _Explanation(_name_stages(stages), [], "")
        program, passes = self._compile(explains=True)
        remarks = [Diagnostic(*fields) for fields in program.take_diagnostics()]
        stages += passes
        for kind in _compiler.kinds(_encode(self.target)):
            if kind in _TEXT_KINDS:
                stages.append((kind, self._job.check(program, program.emit(_encode(kind)))))
        report = self._job.check(program, program.emit_report())
        return _Explanation(_name_stages(stages), remarks, _decode(report))

    @property
    def stages(self) -> Mapping[str, str]:
        """In order: "source", the IR after each pass, then the target's code, such as "ptx"."""
        return self._explanation.stages

    @property
    def remarks(self) -> list[Diagnostic]:
        """What became of each access, as `tile-compile --remarks` says."""
        return self._explanation.remarks

    @property
    def report(self) -> str:
        """The table of `tile-compile --report`."""
        return self._explanation.report

    def emit(self, kind: str) -> bytes:
        """What `tile-compile --emit=KIND` writes, for any kind but "library"."""
        program, _ = self._compile()
        return self._job.check(program, program.emit(_encode(kind)))

    def save_library(self, path: str | os.PathLike[str]) -> None:
        """Writes a C library for `load`, with the params as they are now, and its header."""
        file = Path(path)
        stem = file.name.rpartition(".so.")[0] or file.stem
        header_file = file.with_name(f"{stem}.h")
        if header_file == file:
            raise ValueError(f"cannot write a library to '{path}'; name it like libNAME.so")
        with tempfile.TemporaryDirectory() as folder:
            tuning_file = Path(folder, "tuning.json")
            tuning.write(tuning_file, self.params)
            program, _ = self._compile(tuning_file=os.fsencode(tuning_file))
        image, header = self._job.check(program, program.emit_library(os.fsencode(file.name)))
        _files.replace(file, image)
        _files.replace(header_file, header)

    def __repr__(self) -> str:
        emulated = ", emulated" if self.emulated else ""
        return f"<Module for {self.target} on {self.device}{emulated}: {', '.join(self)}>"


def _read(source: str | bytes | os.PathLike[str], name: str | None) -> tuple[bytes, str]:
    if isinstance(source, os.PathLike) or (
        isinstance(source, str) and "\n" not in source and source.endswith(_SOURCE_SUFFIXES)
    ):
        return Path(source).read_bytes(), name or os.fspath(source)
    if not isinstance(source, str | bytes):
        raise TypeError(f"expected MLIR or its path, but got {type(source).__name__}")
    return _encode(source) if isinstance(source, str) else source, name or "<source>"


def _announce(device: "_compiler.Device") -> None:
    if device.why_emulated and device.target not in (REFERENCE, *_announced):
        _announced.add(device.target)
        message = f"{device.target} runs on the CPU, in {device.description}: {device.why_emulated}"
        warnings.warn(message, EmulationWarning, stacklevel=3)


def compile(
    source: str | bytes | os.PathLike[str],
    target: str | None = None,
    *,
    name: str | None = None,
    entry: str | None = None,
    options: str = "",
    emulate: bool = False,
    params: Mapping[str, ParamValue] | None = None,
    tuning: str | os.PathLike[str] | None = None,
    cache: bool = True,
) -> Module:
    """Compiles a program, or finds it in the cache.

    Args:
        source: MLIR text or bytecode, or a path: a `Path`, or a string that ends in ".mlir".
        target: One of `targets()`; by default that of the best GPU here. Without its hardware the
            kernels are emulated, and an `EmulationWarning` says so.
        name: What messages call the source.
        entry: The one entry to compile; by default all.
        options: Pipeline options, such as "unroll=false".
        emulate: Emulate even if the hardware is there, and do not warn.
        params: Values for `tile.param` ops. They prevail over `tuning`.
        tuning: A tuning file.
        cache: Whether to use the on-disk cache.
    """
    device = _find_device(target or "", emulate)
    job = _Job(*_read(source, name), device, entry or "", options)
    key = job.key() if cache else None
    cached = _cache.read(key) if key else None
    bundle = cached or job.build()
    if key and not cached:
        _cache.write(key, bundle)
    if not emulate:
        _announce(device)
    module = Module(job, bundle, from_cache=bool(cached))
    if tuning is not None:
        module.load_tuning(tuning)
    module.params.update(params or {})
    return module
