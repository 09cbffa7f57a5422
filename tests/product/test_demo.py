from manual.pages import PAGES, blocks_of, is_as_shown


def test_the_demo_shows_each_feature_and_touches_nothing(bare):
    output = bare.run("demo").stdout
    for shown in (
        "Replaced by ADR-002",
        "You said that the tests pass",
        "kept 1 of 2",
        "[2, current] I'd prefer no new dependencies",
        "FAIL (fresh)",
        "is called current, but is superseded by ADR-002",
        "In api/middleware.py, `user.role` is from ADR-001",
        "superseded. (api/middleware.py:4)",
    ):
        assert shown in output
    assert is_as_shown(output, f"…{blocks_of(PAGES[0], 'text')[0]}…"), (
        "The README's first example is out of date."
    )
    assert list(bare.home.iterdir()) == []
    assert not bare.store.exists()
