from common import HOLIDAYS, check, d, days, run, working


def forwards(starts, *given):
    calendar = working("2023-12-01", "2029-12-31", *given)
    for day in starts:
        later = [x for x in calendar if x > day]
        for n in [*range(1, 23), 260, 1200]:
            check("add_workdays", later[n - 1], day, n, *given)


def plain():
    check("add_workdays", d("2024-03-04"), d("2024-03-01"), 1)
    forwards(working("2023-12-18", "2024-03-08"))
    forwards(working("2024-02-26", "2024-03-01"), [])


def weekend():
    check("add_workdays", d("2024-03-04"), d("2024-03-02"), 1)
    check("add_workdays", d("2024-03-08"), d("2024-03-03"), 5)
    forwards(days("2024-03-02", "2024-03-03") + days("2023-12-30", "2023-12-31"))


def holidays():
    check("add_workdays", d("2024-03-05"), d("2024-03-01"), 1, holidays=[d("2024-03-04")])
    for given in (list(HOLIDAYS), set(HOLIDAYS)):
        forwards(days("2024-03-01", "2024-04-02"), given)


def zero():
    for day in days("2024-03-04", "2024-03-12"):
        check("add_workdays", day, day, 0)
        check("add_workdays", day, day, 0, list(HOLIDAYS))
        check("add_workdays", day, day, 0, set(HOLIDAYS))


run(plain, weekend, holidays, zero)
