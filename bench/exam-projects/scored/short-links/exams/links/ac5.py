from api import OTHER, check, create, get, look, status, together, visit


def counts():
    first, twin, other = create(), create(), create(OTHER, alias="My-Links")
    for visits in range(4):
        look(first, visits)
        look(first, visits)
        visit(first)
    visit(other, OTHER)
    look(first, 4)
    look(twin, 0)
    look(other, 1, OTHER)
    status(404, get("/links/no-such-code"))


def only_redirects():
    code = create(max_visits=2)
    served = 0
    for _ in range(5):
        served += get(f"/{code}").status == 302
    check("5 visits to a link with max_visits 2; did any redirect", True, served > 0)
    look(code, served)


def at_once():
    code = create()
    came = together(get, [f"/{code}"] * 100)
    check("Redirects among 100 visits, five at a time", 100, came.count(302))
    look(code, 100)
