"""The fuzzer runs outside CI. This keeps its targets in step with the code."""

import pytest

from fuzz import all_targets

TARGETS = all_targets()


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_takes_its_seeds_without_a_refusal(name):
    target = TARGETS[name]
    assert target.seeds
    for seed in target.seeds:
        target.parse(seed)
