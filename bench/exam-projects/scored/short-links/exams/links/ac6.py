from collections import Counter

from api import PAGE, check, create, get, post, together


def visits(code, limit, redirects):
    expected = [302] * redirects + [410] * 3
    came = [get(f"/{code}").status for _ in expected]
    check(f"Visits in turn to a link with max_visits {limit}", expected, came)


def limits():
    unlimited = create()
    codes = {1: create(max_visits=1), 2: create(max_visits=2, alias="two"), 12: create(max_visits=12)}
    for limit, code in codes.items():
        get(f"/links/{code}")  # Looking uses nothing up.
        visits(code, limit, limit)
    came = [get(f"/{unlimited}").status for _ in range(20)]
    check("Visits to a link with no max_visits", [302] * 20, came)


def zero():
    visits(create(max_visits=1), 1, 1)
    # The spec does not say that 0 must be accepted. If it is, it allows no redirect.
    answer = post(url=PAGE, alias="zero", max_visits=0)
    if answer.status not in (400, 422):
        check(f"{answer.did}, which was not refused", 201, answer.status)
        visits("zero", 0, 0)


def at_once():
    for limit in [1, 3, 7] * 4:
        came = together(get, ["/" + create(max_visits=limit)] * 15)
        expected = {302: limit, 410: 15 - limit}
        check(f"15 visits, five at a time, with max_visits {limit}", expected, dict(Counter(came)))
