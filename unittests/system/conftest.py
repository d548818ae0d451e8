"""Fixtures for the tests that run the built tools."""
from pathlib import Path
from typing import Iterator

import pytest

from browser import Browser
from workspace import Workspace


@pytest.fixture
def work(tmp_path: Path) -> Workspace:
    return Workspace(tmp_path)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    started = Browser()
    yield started
    started.driver.quit()
