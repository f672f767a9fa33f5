"""Writing files so that readers never see half of one."""

import os
from pathlib import Path

PARTIAL_SUFFIX = ".partial"


def replace(path: Path, data: bytes) -> None:
    """Gives `path` new contents in one step. After a failure it is as it was."""
    partial = path.with_name(f".{os.urandom(8).hex()}{PARTIAL_SUFFIX}")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if partial.exists():
            partial.unlink()
