from check import D, check, run

PLAIN = [
    (D("2024-03-04"), D("2024-03-04"), 0),  # from Monday
    (D("2024-03-04"), D("2024-03-05"), 1),
    (D("2024-03-04"), D("2024-03-08"), 4),
    (D("2024-03-04"), D("2024-03-09"), 5),
    (D("2024-03-04"), D("2024-03-11"), 5),
    (D("2024-03-01"), D("2024-03-02"), 1),  # from Friday
    (D("2024-03-01"), D("2024-03-04"), 1),
    (D("2024-03-02"), D("2024-03-02"), 0),  # from Saturday
    (D("2024-03-02"), D("2024-03-04"), 0),
    (D("2024-03-03"), D("2024-03-05"), 1),  # from Sunday
    (D("2024-02-01"), D("2024-03-01"), 21),
    (D("2024-01-01"), D("2025-01-01"), 262),  # 52 weeks, Monday and Tuesday
]

WITH_HOLIDAYS = [
    (D("2024-03-04"), D("2024-03-11"), kind(map(D, days)), count)
    for kind in (list, set)
    for days, count in [
        ([], 5),
        (["2024-03-04"], 4),  # on the first day
        (["2024-03-11"], 5),  # on the excluded day
        (["2024-03-08", "2024-03-06"], 3),
        (["2024-03-06", "2024-03-06"], 4),  # listed twice
        (["2024-03-09", "2024-03-10"], 5),  # at the weekend
        (["2024-03-01", "2024-03-12"], 5),  # outside the range
        ([f"2024-03-{day:02}" for day in range(4, 11)], 0),
    ]
]


def counts():
    check("workdays_between", PLAIN)


def holidays():
    check("workdays_between", WITH_HOLIDAYS)


def swapped():
    check("workdays_between", [
        (end, start, *days, -count)
        for start, end, *days, count in PLAIN + WITH_HOLIDAYS
    ])


run(counts, holidays, swapped)
