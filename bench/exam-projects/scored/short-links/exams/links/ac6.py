import json

from client import PAGE, answers, check, create, get, post, run, together


def visit(code, times):
    return [get(f"/{code}").status for _ in range(times)]


def limits():
    unlimited = create()
    for n in [1, 2, 3, 10]:
        check(f"visits with max_visits {n}", [302] * n + [410] * 3, visit(create(max_visits=n), n + 3))
    check("visits with no max_visits", [302] * 30, visit(unlimited, 30))
    check("visits with max_visits 1000000", [302] * 3, visit(create(max_visits=1000000), 3))


def looking():
    create(alias="twice", max_visits=2)
    for n, status in enumerate([302, 302, 410, 410], 1):
        get("/links/twice")
        check(f"max_visits 2 on an alias, visit {n}, each after a look", status, get("/twice").status)


def zero():
    """The spec does not say whether 0 is allowed. If it is, the link never redirects."""
    check("visits with max_visits 1", [302, 410], visit(create(max_visits=1), 2))
    reply = post(url=PAGE, max_visits=0)
    if reply.status not in (400, 422) and answers(reply, 201):
        check("visits with max_visits 0", [410, 410], visit(json.loads(reply.body)["code"], 2))


def at_once():
    for n in [1, 2, 3, 7] * 3:
        code = create(max_visits=n)
        statuses = together(lambda _: get(f"/{code}").status, range(20))
        came = (statuses.count(302), statuses.count(410))
        check(f"302s and 410s from 20 visits, five at a time, with max_visits {n}", (n, 20 - n), came)


run(globals())
