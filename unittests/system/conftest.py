"""Fixtures for the tests that run the built tools."""
from pathlib import Path

import pytest

from workspace import Workspace


@pytest.fixture
def work(tmp_path: Path) -> Workspace:
    return Workspace(tmp_path)
