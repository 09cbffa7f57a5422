import os
import socket

import pytest
from hub.cluster import Cluster, programs
from hub.team import Team
from support.needs import need


@pytest.fixture(scope="session")
def cluster():
    need(os.name == "posix" and programs(), "PostgreSQL's server programs")
    with Cluster("fsync=off") as running:
        running.add_roles("ann", options="CREATEROLE")
        running.add_roles("bob", "eve", "ci")
        yield running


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
