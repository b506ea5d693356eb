from common import HOLIDAYS, check, d, days, run


def week():
    monday_to_sunday = [True] * 5 + [False] * 2
    for day, expected in zip(days("2024-02-26", "2024-03-03"), monday_to_sunday):
        check("is_workday", expected, day)
        check("is_workday", expected, day, [])
        check("is_workday", expected, day, set())
    for day in days("2023-12-01", "2025-01-31"):
        check("is_workday", day.weekday() < 5, day)


def holidays():
    for given in (list(HOLIDAYS), set(HOLIDAYS)):
        for day in days("2024-03-01", "2024-04-30"):
            check("is_workday", day.weekday() < 5 and day not in HOLIDAYS, day, given)
    check("is_workday", False, d("2024-12-25"), holidays=[d("2024-12-25")])
    # A holiday holds for its own year, and for the call that was given it.
    check("is_workday", True, d("2023-12-25"), [d("2024-12-25")])
    check("is_workday", True, d("2024-12-25"))


run(week, holidays)
