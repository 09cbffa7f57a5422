import pytest
from support.surface import hold
from surface import tour


@pytest.mark.recorded
def test_the_json_of_hub_commands_is_as_recorded(team, recording):
    run = tour.Tour(team.owner)
    tour.hub(run, team)
    hold("json-hub", run.promises, recording)
