"""Lines on which a careless pattern takes quadratic or cubic time."""

import pytest

from stillgood.checks.deliberate_comments import remarks_in
from stillgood.records.claims.reading import claims_in
from stillgood.repo.trailers import tasks_in


@pytest.mark.parametrize("filler", [" ", "-", "`"])
def test_a_handoffs_evidence(filler):
    claims = claims_in("## Verification evidence\n" + f"- The{filler * 1900}tests passed\n" * 500)
    assert [claim.result for claim in claims] == ["pass"] * 500


def test_a_commit_message():
    assert tasks_in(f"Subject\n\nTask: shop\nTask-Step:{' ' * 100_000}!") == {"shop": ()}


@pytest.mark.parametrize("filler", [" ", "*"])
def test_a_comment(filler):
    [remark] = remarks_in("a.py", f"y = 0\n# Deliberately slow. A{filler * 500_000}b\nx = 1\n")
    assert remark.text == "Deliberately slow."
