"""The on-disk cache: one file for each key.

There are no locks. A file appears under its name only when it is whole, and starts with a checksum
that exposes one which a crash of the machine has cut short. Processes that miss at the same time
each do the work, and the last to finish wins.
"""

import hashlib
import os
import warnings
from pathlib import Path

from . import _files


def directory() -> Path:
    """`$TILE_CACHE_DIR`, or else `mlir-tile` in the user's cache folder."""
    if chosen := os.environ.get("TILE_CACHE_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "mlir-tile")


def key(*parts: str | bytes) -> str:
    """Names an entry after all that its contents depend on."""
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8, "little"))
        digest.update(data)
    return digest.hexdigest()


def _checksum(key: str, data: bytes) -> bytes:
    return hashlib.sha256(key.encode() + data).digest()


def read(key: str) -> bytes | None:
    """Returns None if the entry is absent or damaged."""
    try:
        contents = (directory() / key).read_bytes()
    except OSError:
        return None
    size = hashlib.sha256().digest_size
    checksum, data = contents[:size], contents[size:]
    return data if checksum == _checksum(key, data) else None


def write(key: str, data: bytes) -> None:
    """A cache that cannot be written gives a warning, not an error."""
    folder = directory()
    try:
        # Entries hold machine code, so other users must not be able to add any.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _files.replace(folder / key, _checksum(key, data) + data)
    except OSError as error:
        message = f"cannot write to the cache in '{folder}': {error.strerror}"
        warnings.warn(message, RuntimeWarning, stacklevel=1)
