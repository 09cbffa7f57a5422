"""Dates as people write them. One that could be read two ways is no date."""

import datetime
import re

from stillgood.records.adr.vocabulary import fold

_MONTH_NAMES = (
    "january jan janvier januar enero janeiro",
    "february feb fevrier februar febrero fevereiro",
    "march mar mars marz marzo marco",
    "april apr avril abril",
    "may mai mayo maio",
    "june jun juin juni junio junho",
    "july jul juillet juli julio julho",
    "august aug aout agosto",
    "september sep sept septembre septiembre setembro",
    "october oct octobre oktober octubre outubro",
    "november nov novembre noviembre novembro",
    "december dec decembre dezember diciembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"(?:{'|'.join(_MONTHS)})\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er)?"
_YEAR = r"(?:19|20)\d\d"
_GAP = r"[-,./\s]{1,3}(?:de |of )?"

# For folded text. A date that runs on into a slug is part of a file name.
DATE = re.compile(
    rf"(?<![0-9a-z])(?:{_YEAR} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}"
    rf"|{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}|{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}|{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY})"
    r"(?!\d|-[a-z])"
)
_FORMATS = (
    (r"\d\d\.\d\d\.\d{4}", "{0.day:02}.{0.month:02}.{0.year}"),
    (r"\d{4}/\d\d/\d\d", "{0.year}/{0.month:02}/{0.day:02}"),
    (r"\d{4}年.*", "{0.year}年{0.month}月{0.day}日"),
    (r"\d\d? [A-Z][a-z]{2,3} \d{4}", "{0.day} {1:.3} {0.year}"),
    (r"\d\d? [A-Z][a-z]+ \d{4}", "{0.day} {1} {0.year}"),
    (r"[A-Z][a-z]{2} \d\d?, \d{4}", "{1:.3} {0.day}, {0.year}"),
    (r"[A-Z][a-z]+ \d\d?, \d{4}", "{1} {0.day}, {0.year}"),
)


def first_date(text: str) -> str:
    """The first date in the text as YYYY-MM-DD, or "" if there is none or it is ambiguous."""
    found = DATE.search(fold(text))
    if not found:
        return ""
    numbers = [int(digits) for digits in re.findall(r"\d+", found[0])]
    year = max(numbers)
    year_first = numbers[0] == year
    numbers.remove(year)
    named = [_MONTHS[word] for word in re.findall(r"[a-z]+", found[0]) if word in _MONTHS]
    month, day = named + numbers
    if not named and not year_first:
        if month != day and max(month, day) <= 12:
            return ""
        month, day = sorted(numbers)
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return ""


def date_like(example: str, iso: str) -> str:
    """The date in the example's format, unless that would make it ambiguous."""
    form = next((form for shape, form in _FORMATS if re.fullmatch(shape, example)), None)
    if form is None or first_date(iso) != iso or not iso:
        return iso
    day = datetime.date.fromisoformat(iso)
    written = form.format(day, _MONTH_NAMES[day.month - 1].split()[0].capitalize())
    return written if first_date(written) == iso else iso
