import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    os.environ["TILE_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def programs():
    return Path(__file__).with_name("Inputs") / "programs.mlir"


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"
