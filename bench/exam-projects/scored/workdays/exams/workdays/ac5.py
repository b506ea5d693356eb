from calendar import monthrange
from datetime import date

from common import check, d, days, run


def sweep(too_short):
    for day in days("2023-01-01", "2024-12-31"):
        for n in [*range(-25, 26), -48, 48, -120, 120]:
            year, month = divmod(day.year * 12 + day.month - 1 + n, 12)
            last = monthrange(year, month + 1)[1]
            if (day.day > last) == too_short:
                check("add_months", date(year, month + 1, min(day.day, last)), day, n)


def whole():
    check("add_months", d("2024-12-15"), d("2024-11-15"), 1)
    check("add_months", d("2023-12-15"), d("2024-01-15"), -1)
    check("add_months", d("2023-03-31"), d("2023-01-31"), 2)
    check("add_months", d("2023-03-28"), d("2023-02-28"), 1)
    sweep(too_short=False)


def short():
    check("add_months", d("2023-02-28"), d("2023-01-31"), 1)
    check("add_months", d("2024-02-29"), d("2024-01-31"), 1)
    check("add_months", d("2024-04-30"), d("2024-05-31"), -1)
    check("add_months", d("2025-02-28"), d("2024-02-29"), 12)
    sweep(too_short=True)


def centuries():
    check("add_months", d("2000-02-29"), d("2000-01-31"), 1)
    check("add_months", d("2100-02-28"), d("2100-01-31"), 1)
    check("add_months", d("1900-02-28"), d("1900-03-31"), -1)


run(whole, short, centuries)
