"""Stretches of time as people name them, in the local time zone."""

import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from stillgood.model.errors import StillgoodError

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_COUNTS = "zero one two three four five six seven eight nine ten"
_UNITS = "minutes hours days weeks months years"
_SECONDS = {"minutes": 60, "hours": 3600}
_DAYS = {"days": 1, "weeks": 7, "months": 30, "years": 365}
_YEARS_BACK = 10

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_YEAR = r"(?:19|20)\d\d\b"
_AMOUNT = rf"\d{{1,4}}|an?|{_COUNTS.replace(' ', '|')}"
# Patterns are left uncompiled: most queries name no time.
_IN_A_SENTENCE = rf"""(?x)\b(?: {_YEAR}[-/.]\d\d?[-/.]\d\d?\b | \d\d?[-/.]\d\d?[-/.]{_YEAR}
    | (?:{_DAY}\ (?:of\ )?{_MONTH} | {_MONTH}\ {_DAY}) (?:,?\ ?{_YEAR})? | {_MONTH},?\ {_YEAR}
    | (?:(?<=\bin\ ) | (?<=\bof\ ) | (?<=\bduring\ )) (?:{_MONTH}(?!,?\ \d) | {_YEAR}(?![-/.]\d))
    | today | yesterday | (?:last|this)\ (?:week|month|year)\b | (?:(?<=\bon\ )|last\ )[a-z]{{3,6}}day\b
    | (?:{_AMOUNT})\ (?:day|week|month)s?\ ago )"""
_CUE = r"\d|day|week|month|year|\b(?:in|of|during) (?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"


class Period(NamedTuple):
    start: float
    end: float  # the first moment after it


def period_named(text: str, now: datetime) -> Period:
    """The latest period that goes by this name."""
    name = " ".join(text.lower().split())
    if periods := _periods(name, now) or _at_a_time_of_day(name, now):
        return periods[0]
    if re.fullmatch(rf"(?:0?\d|1[012])[-/.](?:0?\d|1[012])[-/.]{_YEAR}", text.strip()):
        raise StillgoodError(f"{text!r} could be day first or month first. Write it as YYYY-MM-DD.")
    raise StillgoodError(f"{text!r} is not a time. Try 2026-03-14, '14 March', yesterday, 'last week' or 3d.")


def periods_in(sentence: str, now: datetime) -> list[Period]:
    """Every period that the sentence may mean. "In March" could be in any year."""
    text = " ".join(sentence.lower().split())
    names = re.findall(_IN_A_SENTENCE, text) if re.search(_CUE, text) else []
    return [period for name in names[:4] for period in _periods(name, now)]


def _periods(name: str, now: datetime) -> list[Period]:
    try:
        if period := _counted_back(name, now) or _beside_today(name, now.date()) or _in_figures(name):
            return [period]
        return _in_words(name, now) or _in_another_spelling(name)
    except (ValueError, OverflowError, OSError):  # no such day, or none that this platform can count to
        return []


def _at_a_time_of_day(name: str, now: datetime) -> list[Period]:
    found = re.fullmatch(r"(?:(.+?),?(?: at)? )?(\d\d?(?::\d\d){0,2}) ?([ap]m)?", name)
    if not found or not (found[3] or ":" in found[2]):
        return []
    hour, minute, second = map(int, [*found[2].split(":"), 0, 0][:3])
    if hour > (12 if found[3] else 23) or max(minute, second) > 59:
        return []
    if found[3]:
        hour = hour % 12 + (12 if found[3] == "pm" else 0)
    periods = _periods(found[1] or "today", now)
    days = [date.fromtimestamp(start) for start, end in periods if round((end - start) / 86_400) == 1]
    return [_moment(datetime.combine(day, time(hour, minute, second))) for day in days]


def _counted_back(name: str, now: datetime) -> Period | None:
    found = re.fullmatch(rf"(?:last |past )?({_AMOUNT})(?:[ .]|(?<=\d))([a-z]+)(?:[ .]ago)?", name)
    units = [unit for unit in _UNITS.split() if found and unit.startswith(found[2].removesuffix("s") or "?")]
    if not found or len(units) != 1:  # "3m" could be minutes or months
        return None
    counts = {"a": 1, "an": 1} | {word: count for count, word in enumerate(_COUNTS.split())}
    amount = counts[found[1]] if found[1] in counts else int(found[1])
    if units[0] in _DAYS:
        return _days(now.date() - timedelta(amount * _DAYS[units[0]]))
    moment = now.timestamp() - amount * _SECONDS[units[0]]
    return Period(moment, moment)


def _beside_today(name: str, today: date) -> Period | None:
    back = 1 if name.startswith("last ") else 0
    unit = name.removeprefix("last ").removeprefix("this ")
    if name in ("today", "now"):
        return _days(today)
    if name == "yesterday":
        return _days(today - timedelta(1))
    if unit == "week":
        return _days(today - timedelta(today.weekday() + 7 * back), 7)
    if unit == "month":
        day = today.replace(day=1) - timedelta(back)
        return _month(day.year, day.month)
    if unit == "year":
        return _year(today.year - back)
    if weekday := _number_of(unit, _WEEKDAYS):
        return _days(today - timedelta((today.isoweekday() - weekday) % 7 or 7 * back))
    return None


def _in_figures(name: str) -> Period | None:
    if found := re.fullmatch(rf"({_YEAR})(?:[-/.](\d\d?))?", name):
        return _month(int(found[1]), int(found[2])) if found[2] else _year(int(found[1]))
    if re.fullmatch(r"\d{4}-\d\d-\d\d[t ]\d\d:.*", name):
        return _moment(datetime.fromisoformat(name.upper()))
    return _days(date.fromisoformat(name)) if re.fullmatch(r"\d{4}-?\d\d-?\d\d", name) else None


def _in_words(name: str, now: datetime) -> list[Period]:
    found = re.fullmatch(rf"(?:({_DAY}) (?:of )?)?({_MONTH})(?: ({_DAY}))?(?:,? ?({_YEAR}))?", name)
    month = _number_of(found[2].rstrip("."), _MONTHS) if found else 0
    if not found or not month or (found[1] and found[3]):  # "14 Mar 25" has its year first or last
        return []
    day = int((found[1] or found[3] or "0").rstrip("stndrh"))
    years = [int(found[4])] if found[4] else range(now.year, now.year - _YEARS_BACK, -1)
    is_leap_day = (month, day) == (2, 29) and not found[4]
    periods = [
        _days(date(year, month, day)) if day else _month(year, month)
        for year in years
        if not (is_leap_day and year % 4)
    ]
    return [period for period in periods if found[4] or period.start <= now.timestamp()]


def _in_another_spelling(name: str) -> list[Period]:
    """A date with further figures around it, such as a time or a second date, is not just that day."""
    from stillgood.records.adr.dates import first_date

    has_more = len(re.findall(r"\d+", name)) > 3 or re.search(r"\d ?[ap]m\b", name)
    day = "" if has_more else first_date(name)
    return [_days(date.fromisoformat(day))] if day else []


def _number_of(word: str, names: str) -> int:
    """Counted from 1, for a name or its abbreviation; 0 for anything else."""
    return next((n for n, name in enumerate(names.split(), 1) if len(word) > 2 and name.startswith(word)), 0)


def _moment(at: datetime) -> Period:
    return Period(at.timestamp(), at.timestamp() + 1)


def _days(first: date, count: int = 1) -> Period:
    return _between(first, first + timedelta(count))


def _month(year: int, month: int) -> Period:
    return _between(date(year, month, 1), date(year + month // 12, month % 12 + 1, 1))


def _year(year: int) -> Period:
    return _between(date(year, 1, 1), date(year + 1, 1, 1))


def _between(first: date, after: date) -> Period:
    return Period(datetime.combine(first, time()).timestamp(), datetime.combine(after, time()).timestamp())
