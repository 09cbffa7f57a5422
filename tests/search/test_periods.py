from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillgood.model.errors import StillgoodError
from stillgood.recall.search.periods import period_named, periods_in

NOW = datetime(2026, 3, 18, 15, 30)  # a Wednesday
PIECES = "in last of may feb 0 31 2026 9999 - / . , t : days ago ٣"


def span(*ends):
    return tuple(datetime.fromisoformat(end).timestamp() for end in ends)


SPELLINGS = {
    ("2026-03-14", "2026-03-15"): "2026-03-14|20260314|2026/3/14|14.03.2026|3/14/2026|14 March|Mar. 14th|"
    "March 14, 2026|14th of march 2026|14-Mar-2026|14 mars 2026|2026年3月14日|saturday|last Sat|4d|4 days ago|four days ago",
    ("2026-03-18", "2026-03-19"): "today| TODAY |wednesday",
    ("2026-03-17", "2026-03-18"): "yesterday|a day ago|1.day.ago",
    ("2026-03-11", "2026-03-12"): "1w|last wednesday|last 7 days",
    ("2026-03-09", "2026-03-16"): "last week",
    ("2026-02-01", "2026-03-01"): "last month|feb|February 2026|2026-02",
    ("2025-12-01", "2026-01-01"): "December",
    ("2024-02-29", "2024-03-01"): "29 Feb",
    ("2025-01-01", "2026-01-01"): "2025|last year",
    ("2026-03-18T13:30", "2026-03-18T13:30"): "2h|120 min|2 hours ago",
    ("2026-03-14T15:00", "2026-03-14T15:00:01"): "14.03.2026 15:00|March 14, 2026 3pm|saturday at 3:00 PM",
    ("2026-03-18T00:05", "2026-03-18T00:05:01"): "2026-03-18 0:05|12:05am|today 00:05:00",
    ("2026-03-14T09:00Z", "2026-03-14T09:00:01Z"): "2026-03-14T09:00:00Z|2026-03-14 10:00+01:00",
}


@pytest.mark.parametrize(
    ("text", "ends"), [(text, ends) for ends, texts in SPELLINGS.items() for text in texts.split("|")]
)
def test_spellings(text, ends):
    assert period_named(text, NOW) == span(*ends)


@pytest.mark.parametrize("text", ["", "soon", "3m", "2026-02-30", "2026-13", "9999y", "marching", "5/6/2026"])
def test_what_is_no_time_or_could_be_two_is_refused(text):
    with pytest.raises(StillgoodError):
        period_named(text, NOW)


@pytest.mark.parametrize(
    "text", ["14 Mar 25", "2026-03-01..2026-03-14", "14 Mar 2026 10:00 +0100", "March 9:00", "today 24:00"]
)
def test_no_part_of_a_time_is_passed_over(text):
    with pytest.raises(StillgoodError):
        period_named(text, NOW)


@pytest.mark.parametrize(
    ("sentence", "first"),
    [
        ("what broke on 14 March, 2026?", "2026-03-14"),
        ("the outage in June", "2025-06-01"),
        ("the outage in June 2023", "2023-06-01"),
        ("upgrades during 2024", "2024-01-01"),
        ("what did we decide last week", "2026-03-09"),
        ("it may fail on port 2025 in marketing", None),
    ],
)
def test_dates_in_a_sentence(sentence, first):
    assert [period.start for period in periods_in(sentence, NOW)[:1]] == list(span(*filter(None, [first])))


@given(st.lists(st.sampled_from(PIECES.split()), max_size=8))
def test_any_mixture_is_read_or_refused(parts):
    for text in (" ".join(parts), "".join(parts)):
        assert all(start <= end for start, end in periods_in(text, NOW))
        try:
            start, end = period_named(text, NOW)
        except StillgoodError:
            continue
        assert start <= end
