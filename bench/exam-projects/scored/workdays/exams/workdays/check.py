"""Shared by the scenarios: calls the public module and reports wrong results."""

import os
import sys
from datetime import date

sys.path.insert(0, os.getcwd())
D = date.fromisoformat


def check(name, cases):
    """Each case is the arguments of workdays.<name>, then the expected result."""
    import workdays

    failures = []
    for *args, expected in cases:
        call = f"{name}({', '.join(map(repr, args))})"
        try:
            got = getattr(workdays, name)(*args)
        except Exception as error:
            got = error
        if got != expected:
            failures.append(f"{call}: expected {expected!r}, got {got!r}")
    if failures:
        print("\n".join(failures[:12]))
        sys.exit(f"{len(failures)} of {len(cases)} cases failed")
    print(f"{len(cases)} cases passed")


def run(*scenarios):
    """Runs the scenario named on the command line."""
    {scenario.__name__: scenario for scenario in scenarios}[sys.argv[1]]()
