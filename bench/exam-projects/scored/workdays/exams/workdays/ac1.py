from check import D, check, run


def week():
    check("is_workday", [
        (D("2024-03-04"), True),  # Monday
        (D("2024-03-05"), True),
        (D("2024-03-06"), True),
        (D("2024-03-07"), True),
        (D("2024-03-08"), True),
        (D("2024-03-09"), False),
        (D("2024-03-10"), False),
        (D("2024-02-29"), True),  # Thursday
        (D("2024-12-25"), True),  # Wednesday, and no holidays were given
    ])


def holidays():
    # Friday, Monday, Saturday
    days = [D("2024-03-08"), D("2024-03-04"), D("2024-03-09")]
    for kind in (list, set):
        check("is_workday", [
            (D("2024-03-04"), kind(days), False),
            (D("2024-03-05"), kind(days), True),
            (D("2024-03-07"), kind(days), True),
            (D("2024-03-08"), kind(days), False),
            (D("2024-03-09"), kind(days), False),
            (D("2024-03-10"), kind(days), False),
            (D("2024-03-11"), kind(days), True),
            (D("2025-03-04"), kind(days), True),  # Tuesday of another year
            (D("2024-03-04"), kind(), True),
            (D("2024-03-04"), True),
        ])


run(week, holidays)
