from client import PAGE, answers, check, create, get, is_link, redirects, run, together


def counts():
    code, other = create(), create()
    for visits in range(12):
        for _ in range(2):
            is_link(get(f"/links/{code}"), 200, code=code, url=PAGE, visits=visits)
        redirects(code)
    is_link(get(f"/links/{other}"), 200, code=other, url=PAGE, visits=0)
    answers(get("/links/nothing"), 404)


def gone_is_no_visit():
    code = create(max_visits=2)
    statuses = [get(f"/{code}").status for _ in range(5)]
    print(f"max_visits 2, and five visits answered {statuses}")
    is_link(get(f"/links/{code}"), 200, code=code, url=PAGE, visits=statuses.count(302))


def at_once():
    code = create()
    statuses = together(lambda _: get(f"/{code}").status, range(100))
    check("redirects from 100 visits, five at a time", 100, statuses.count(302))
    is_link(get(f"/links/{code}"), 200, visits=100)


run(globals())
