"""The days, months and years that a query plainly names."""

import re
from calendar import monthrange
from dataclasses import dataclass, field
from datetime import date

from twin_memory.text.frozen.dates import FORMS, MONTH_NUMBERS

_LEAP_YEAR = 2000
_DAY, _MONTH, _YEAR = r"(?P<day>[12]\d|3[01]|0?[1-9])", r"(?P<month>1[0-2]|0?[1-9])", r"(?P<year>(?:19|20)\d\d)"
_NO_MONTH = r"(?P<day>1[3-9]|2\d|3[01])"
# Whoever writes dots puts the day first. With slashes or hyphens, only a number past 12 shows which is the day.
_NUMERIC_FORMS = [
    rf"(?a)(?<![\w/\\.:#-]){form}(?![\w/\\]|[-.:]\w)"
    for form in (
        rf"{_DAY}\.{_MONTH}\.{_YEAR}",
        rf"{_NO_MONTH}[/-]{_MONTH}[/-]{_YEAR}",
        rf"{_MONTH}[/.-]{_NO_MONTH}[/.-]{_YEAR}",
    )
]
_PART_OF_A_DATE = re.compile(rf"\d|\b(?:{'|'.join(MONTH_NUMBERS)})", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class NamedDate:
    """A day, a month or a year. A day or a month without a year is that of any year."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    written: str = field(default="", compare=False)
    """Its parts as the query had them."""

    def days_in(self, year: int) -> tuple[date, date] | None:
        """Its first and last day in a year, or None if it has none there."""
        if self.year not in (None, year):
            return None
        last_month = self.month or 12
        last_day = self.day or monthrange(year, last_month)[1]
        try:
            return date(year, self.month or 1, self.day or 1), date(year, last_month, last_day)
        except ValueError:
            return None


def take_dates(query: str) -> tuple[list[NamedDate], str]:
    """The dates that a query names, and the rest of it."""
    rest = " ".join(query.split())
    if not _PART_OF_A_DATE.search(rest):
        return [], rest
    found = []
    for form in *FORMS, *_NUMERIC_FORMS:
        for match in (matches := list(re.finditer(form, rest))):
            parts = {name: part for name, part in match.groupdict().items() if part}
            numbers = {name: MONTH_NUMBERS.get(part[:3].lower()) or int(part) for name, part in parts.items()}
            found.append(NamedDate(**numbers, written=" ".join(parts.values())))
        rest = re.sub(form, " ", rest) if matches else rest
    return [each for each in dict.fromkeys(found) if each.days_in(each.year or _LEAP_YEAR)], rest
