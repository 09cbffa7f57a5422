import pytest


@pytest.fixture
def findings(bare):
    """Runs `check`, and gives each finding as `code path:line`."""

    def run(*arguments, **options):
        report = bare.json("check", *arguments, code=None, **options)
        return [f"{each['code']} {each['path']}:{each['line']}" for each in report["findings"]]

    return run


@pytest.fixture
def link(bare):
    def make(name, target):
        (bare.root / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            (bare.root / name).symlink_to(target)
        except OSError:
            pytest.skip("symlinks are not allowed here")

    return make
