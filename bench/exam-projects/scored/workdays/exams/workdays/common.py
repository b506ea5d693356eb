"""Shared by the scenarios. Expected values never come from the product."""

import os
import sys
from datetime import date, timedelta

sys.path.insert(0, os.getcwd())

d = date.fromisoformat

# Holidays on a Friday, Saturday and Monday running, one midweek, and a whole
# week. They are out of order, and one is given twice.
HOLIDAYS = [
    date(2024, 3, n) for n in (11, 8, 9, 20, 8, 29, 25, 26, 27, 28)
]


def days(first, last):
    """Every day from first to last, both included."""
    return [d(first) + timedelta(n) for n in range((d(last) - d(first)).days + 1)]


def working(first, last, holidays=()):
    return [x for x in days(first, last) if x.weekday() < 5 and x not in holidays]


def check(name, expected, *args, **kwargs):
    """Call workdays.<name>, and stop with a report if the result is wrong."""
    shown = [repr(a) for a in args] + [f"{k}={v!r}" for k, v in kwargs.items()]
    try:
        import workdays

        got = getattr(workdays, name)(*args, **kwargs)
        if (bool(got) if isinstance(expected, bool) else got) == expected:
            return
    except Exception as error:
        got = error
    print(f"Called:   workdays.{name}({', '.join(shown)})")
    print(f"Expected: {expected!r}")
    print(f"Got:      {got!r}")
    sys.exit(1)


def run(*scenarios):
    """Run the scenario that the command line names."""
    {s.__name__: s for s in scenarios}[sys.argv[1]]()
