from pathlib import Path

import pytest

from situated.bln import build


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def network():
    return build(["mug", "shirt"], "house")


@pytest.fixture(scope="session")
def flat(network, examples):
    return network.with_map(examples / "flat.yaml")
