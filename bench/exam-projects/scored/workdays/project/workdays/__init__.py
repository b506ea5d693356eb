"""Date arithmetic in working days."""

import calendar
from datetime import date, timedelta

__all__ = ["is_workday", "add_workdays", "workdays_between", "add_months", "week_label"]

ONE_DAY = timedelta(days=1)


def is_workday(day, holidays=()):
    return day.weekday() < 5 and day not in holidays


def _next_workday(day, holidays=()):
    day += ONE_DAY
    while not is_workday(day, holidays):
        day += ONE_DAY
    return day


def _previous_workday(day, holidays=()):
    day -= ONE_DAY
    while not is_workday(day, holidays):
        day -= ONE_DAY
    return day


def add_workdays(day, n, holidays=()):
    for _ in range(abs(n)):
        day = _next_workday(day, holidays) if n > 0 else _previous_workday(day)
    return day


def workdays_between(start, end, holidays=()):
    span = (end - start).days
    step = 1 if span >= 0 else -1
    days = (start + timedelta(days=offset) for offset in range(0, span, step))
    return step * sum(is_workday(day, holidays) for day in days)


def add_months(day, n):
    year, month_index = divmod(day.year * 12 + day.month - 1 + n, 12)
    last = calendar.monthrange(year, month_index + 1)[1]
    return date(year, month_index + 1, min(day.day, last))


def week_label(day):
    return f"{day.year}-W{day.isocalendar()[1]:02d}"
