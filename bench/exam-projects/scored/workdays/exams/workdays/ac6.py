from common import check, d, days, run


def sweep(other_year):
    for day in days("1999-01-01", "2030-12-31"):
        year, week, _ = day.isocalendar()
        if (year != day.year) == other_year:
            check("week_label", f"{year}-W{week:02d}", day)


def plain():
    check("week_label", "2024-W09", d("2024-03-01"))
    check("week_label", "2024-W09", d("2024-03-03"))
    check("week_label", "2024-W10", d("2024-03-04"))
    check("week_label", "2020-W53", d("2020-12-31"))
    sweep(other_year=False)


def new_year():
    # An ISO week belongs to the year that its Thursday is in.
    check("week_label", "2025-W01", d("2024-12-30"))
    check("week_label", "2020-W53", d("2021-01-03"))
    check("week_label", "2022-W52", d("2023-01-01"))
    sweep(other_year=True)


run(plain, new_year)
