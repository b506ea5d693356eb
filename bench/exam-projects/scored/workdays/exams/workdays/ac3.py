from common import HOLIDAYS, check, d, days, run, working


def backwards(starts, *given):
    calendar = working("2018-01-01", "2024-12-31", *given)
    for day in starts:
        earlier = [x for x in calendar if x < day]
        for n in [*range(1, 23), 260, 1200]:
            check("add_workdays", earlier[-n], day, -n, *given)


def plain():
    check("add_workdays", d("2024-03-01"), d("2024-03-04"), -1)
    backwards(working("2024-01-01", "2024-03-08"))
    backwards(working("2024-02-26", "2024-03-01"), [])


def weekend():
    check("add_workdays", d("2024-03-01"), d("2024-03-03"), -1)
    check("add_workdays", d("2024-02-26"), d("2024-03-02"), -5)
    backwards(days("2024-03-02", "2024-03-03") + days("2024-01-06", "2024-01-07"))


def holidays():
    check("add_workdays", d("2024-02-29"), d("2024-03-04"), -1, holidays=[d("2024-03-01")])
    for given in (list(HOLIDAYS), set(HOLIDAYS)):
        backwards(days("2024-03-07", "2024-04-08"), given)


run(plain, weekend, holidays)
