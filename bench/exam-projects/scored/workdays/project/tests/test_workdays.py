import unittest
from datetime import date

from workdays import add_months, add_workdays, is_workday, week_label, workdays_between

FRIDAY = date(2024, 3, 1)
MONDAY = date(2024, 3, 4)


class WorkdaysTest(unittest.TestCase):
    def test_is_workday(self):
        self.assertTrue(is_workday(FRIDAY))
        self.assertFalse(is_workday(date(2024, 3, 2)))
        self.assertFalse(is_workday(FRIDAY, [FRIDAY]))

    def test_add_workdays(self):
        self.assertEqual(add_workdays(FRIDAY, 1), MONDAY)
        self.assertEqual(add_workdays(FRIDAY, 1, {MONDAY}), date(2024, 3, 5))
        self.assertEqual(add_workdays(MONDAY, -1), FRIDAY)

    def test_workdays_between(self):
        self.assertEqual(workdays_between(MONDAY, date(2024, 3, 11)), 5)
        self.assertEqual(workdays_between(date(2024, 3, 11), MONDAY), -5)

    def test_add_months(self):
        self.assertEqual(add_months(date(2023, 1, 31), 1), date(2023, 2, 28))

    def test_week_label(self):
        self.assertEqual(week_label(FRIDAY), "2024-W09")
