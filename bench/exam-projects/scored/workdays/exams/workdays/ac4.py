from itertools import combinations_with_replacement

from common import HOLIDAYS, check, d, days, run, working

# Every pair of these days, earlier first, and each day with itself.
PAIRS = list(combinations_with_replacement(days("2024-02-26", "2024-04-02"), 2))


def count(start, end, holidays=()):
    return len([x for x in working(str(start), str(end), holidays) if x != end])


def plain():
    check("workdays_between", 1, d("2024-03-01"), d("2024-03-04"))
    for start, end in PAIRS:
        check("workdays_between", count(start, end), start, end)
    check("workdays_between", 5, d("2024-03-04"), d("2024-03-11"), [])
    # 2023 has 260 weekdays, and 2024 has 262.
    check("workdays_between", 522, d("2023-01-01"), d("2025-01-01"))


def holidays():
    monday, friday = d("2024-03-04"), d("2024-03-08")
    check("workdays_between", 3, monday, friday, holidays=[monday])
    check("workdays_between", 4, monday, friday, [friday])
    for given in (set(HOLIDAYS), list(HOLIDAYS)):
        for start, end in PAIRS:
            check("workdays_between", count(start, end, HOLIDAYS), start, end, given)


def swapped():
    check("workdays_between", -1, d("2024-03-02"), d("2024-03-01"))
    check("workdays_between", 0, d("2024-03-04"), d("2024-03-02"))
    check("workdays_between", -522, d("2025-01-01"), d("2023-01-01"))
    for given in ((), (set(HOLIDAYS),), (list(HOLIDAYS),)):
        for start, end in PAIRS:
            check("workdays_between", -count(start, end, *given), end, start, *given)


run(plain, holidays, swapped)
