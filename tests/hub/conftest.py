import socket

import pytest
from hub.team import Team


@pytest.fixture(scope="session")
def database(cluster):
    return cluster.add_database("ann")


@pytest.fixture
def team(cluster, database, bare):
    return Team(cluster, database, bare)


@pytest.fixture
def ann(team):
    """The hub's owner, in the first clone."""
    return team.owner


@pytest.fixture
def bob(team):
    return team.member("bob")


@pytest.fixture
def silent_port():
    """It accepts connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]
