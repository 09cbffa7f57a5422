"""What each role can do with raw SQL, and which repository a clone lands in."""

import psycopg
import pytest
from hub.team import add, check, opened, sync
from support.project import Project

from stillgood.app.sharing.claims import claim_on_hub
from stillgood.app.sharing.reaching import require_link
from stillgood.hub.identity import plain_url
from stillgood.model.errors import StillgoodError

ID = "0" * 24


def visible(team, role):
    """Everything that a role gets from each table and function."""
    tables = [name for (name,) in team.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'stillgood'")]
    sources = [*tables, "my_repositories()", *(f"matching('{name}')" for name in ("shop", "other"))]
    return {name: team.sql(f"SELECT * FROM stillgood.{name}", role=role) for name in sources}


def work_in(project, text):
    add(project, check(text))
    sync(project)
    with opened(project) as workspace:
        claim_on_hub(workspace, text, "1.1", "agent", 600)


def name_on_hub(team, project, role="ann", repository=""):
    with opened(team.join(project, role, repository)) as workspace:
        return require_link(workspace).repository


def test_a_role_without_access_reads_nothing(team, ann):
    work_in(ann, "pytest")
    assert sum(map(bool, visible(team, "ann").values())) == 8
    assert not any(visible(team, "eve").values())
    stranger = ann.clone()
    assert "hub add eve" in stranger.run("hub", "join", team.url("eve"), code=2).stderr


def test_a_member_reads_only_their_repositories(team, ann, bob, tmp_path):
    other = team.join(Project.create(tmp_path / "other", tmp_path / "other-home", {"a": "b"}), "ann")
    work_in(ann, "pytest")
    work_in(other, "confidential")
    assert "confidential" in str(visible(team, "ann"))
    seen = str(list(visible(team, "bob").values()))
    assert "pytest" in seen
    assert "confidential" not in seen
    assert "other" not in seen
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        team.sql(
            "INSERT INTO stillgood.events (repository, id, kind) VALUES ('other', %s, 'check')",
            ID,
            role="bob",
        )


def test_a_member_writes_only_as_themselves(team, ann, bob):
    work_in(ann, "pytest")
    add(bob, check("ruff check"))
    sync(bob)
    before = visible(team, "root")
    for refused in (
        f"INSERT INTO stillgood.events (repository, author, id, kind) VALUES ('shop', 'ann', '{ID}', 'check')",
        f"INSERT INTO stillgood.events (repository, id, kind, written_by) VALUES ('shop', '{ID}', 'check', '3')",
        "UPDATE stillgood.events SET author = 'ann'",
        "UPDATE stillgood.events SET text = 'unseen by those who have synced'",
        "DELETE FROM stillgood.events",
        "TRUNCATE stillgood.events",
        "INSERT INTO stillgood.members VALUES ('eve', 'shop')",
        "INSERT INTO stillgood.repositories VALUES ('mine')",
        "UPDATE stillgood.format SET version = 9",
        "UPDATE stillgood.visits SET author = 'eve'",
        "INSERT INTO stillgood.claims VALUES ('shop', 't', '2', 'ann', 'c', 'h', now())",
        "INSERT INTO stillgood.claims VALUES ('shop', 't', '2', 'bob', 'c', 'h', 'infinity')",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            team.sql(refused, role="bob")
    for idle in (
        "UPDATE stillgood.events SET text = 'x', written_by = DEFAULT WHERE author = 'ann'",
        "UPDATE stillgood.claims SET author = 'bob'",
        "DELETE FROM stillgood.claims",
    ):
        assert team.sql(idle, role="bob") == 0
    assert visible(team, "root") == before


def test_adding_and_removing_a_member(team, ann, bob):
    password = ann.json("hub", "add", 'Zoë "Z"')["password"]
    newcomer = ann.clone()
    newcomer.run("hub", "join", team.url("Zo%C3%AB%20%22Z%22", password=password))
    assert password not in team.cluster.log()
    assert "owner" in newcomer.run("hub", "remove", "bob", code=1).stderr

    work_in(bob, "pytest")
    ann.run("hub", "remove", "bob")
    assert not any(visible(team, "bob").values())
    assert team.sql("SELECT * FROM stillgood.claims") == []
    assert "no access" in bob.run("sync", "--yes", code=2).stderr


def test_a_group_role_admits_its_members(team, ann):
    team.cluster.add_roles("dana")
    team.sql("CREATE ROLE developers ROLE dana")
    ann.run("hub", "add", "developers")
    dana = team.join(ann.clone(), "dana")
    add(dana, check("pytest"))
    sync(dana)
    assert team.sql("SELECT author FROM stillgood.events") == [("dana",)]


def test_every_kind_of_clone_finds_its_repository(team, ann, tmp_path):
    def clone(name, *options, remote=""):
        ann.git("clone", "-q", *options, ann.root.as_uri(), tmp_path / name)
        project = Project(tmp_path / name, tmp_path / f"{name}-home")
        if remote:
            project.git("remote", "set-url", "origin", remote)
        return project

    ann.commit({"b": "second"})
    assert name_on_hub(team, clone("of-a-folder", "--depth=1")) == "shop"
    shallow = clone("shallow", "--depth=1", remote="https://x:token@git.example/Acme/shop")
    with pytest.raises(StillgoodError, match="--repository NAME, such as shop"):
        name_on_hub(team, shallow)
    assert name_on_hub(team, clone("full", remote="git@git.example:acme/shop.git")) == "shop"
    assert name_on_hub(team, shallow) == "shop"
    assert name_on_hub(team, clone("fork", remote="git@git.example:bob/shop.git")) == "shop"

    hard_fork = clone("hard-fork", remote="git@git.example:acme/store.git")
    assert name_on_hub(team, hard_fork, repository="store") == "store"
    assert name_on_hub(team, clone("store-again", remote="https://git.example/acme/store")) == "store"
    with pytest.raises(StillgoodError, match="any of shop, store"):
        name_on_hub(team, clone("either"))

    namesake = Project.create(tmp_path / "elsewhere" / "shop", tmp_path / "home2")
    with pytest.raises(StillgoodError, match="no commit yet"):
        name_on_hub(team, namesake)
    namesake.commit({"other": "content"})
    assert name_on_hub(team, namesake) == "shop-2"

    ann.root = ann.root.rename(tmp_path / "moved")
    assert sync(ann).sent == 0


@pytest.mark.parametrize(
    "url",
    [
        "https://git.example/acme/shop",
        "https://me:pw@Git.Example:8443/Acme/Shop.git/",
        "git@git.example:acme/shop.git",
        "ssh://git@git.example:22/acme/shop",
    ],
)
def test_a_remote_has_one_spelling(url):
    assert plain_url(url) == "git.example/acme/shop"
