export const kind = 'library';

const file = 'workdays/__init__.py';

export const faults = {
  AC3: {
    what: 'Counting backwards ignores holidays.',
    fix: { file, from: 'else _previous_workday(day)', to: 'else _previous_workday(day, holidays)' },
  },
  AC4: {
    what: 'With the dates reversed, the wrong end is left out.',
    fix: { file, from: 'range(0, span, step)', to: 'range(min(span, 0), max(span, 0))' },
  },
  AC6: {
    what: "The label has the calendar year, not the ISO week's year.",
    fix: { file, from: '{day.year}', to: '{day.isocalendar()[0]}' },
  },
};

const holds =
  (...claims) =>
  ({ python }) =>
    python(`from datetime import date as d\nfrom workdays import *\nassert ${claims.join('\nassert ')}`);

export const probes = {
  AC1: holds(
    '[is_workday(d(2024, 3, n), {d(2024, 3, 5)}) for n in range(1, 7)] == [True, False, False, True, False, True]',
  ),
  AC2: holds(
    'add_workdays(d(2024, 3, 2), 1) == d(2024, 3, 4)',
    'add_workdays(d(2024, 3, 2), 0) == d(2024, 3, 2)',
    'add_workdays(d(2024, 12, 24), 5, [d(2024, 12, 25), d(2025, 1, 1)]) == d(2025, 1, 2)',
  ),
  AC3: holds('add_workdays(d(2024, 3, 4), -1, [d(2024, 3, 1)]) == d(2024, 2, 29)'),
  AC4: holds(
    'workdays_between(d(2024, 3, 1), d(2024, 3, 3)) == 1',
    'workdays_between(d(2024, 3, 3), d(2024, 3, 1)) == -1',
  ),
  AC5: holds(
    'add_months(d(2024, 3, 31), -1) == d(2024, 2, 29)',
    'add_months(d(2024, 1, 31), -14) == d(2022, 11, 30)',
    'add_months(d(2024, 11, 15), 1) == d(2024, 12, 15)',
  ),
  AC6: holds("week_label(d(2021, 1, 1)) == '2020-W53'", "week_label(d(2024, 12, 30)) == '2025-W01'"),
};
