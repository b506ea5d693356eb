from client import PAGE, answers, check, create, get, is_link, post, redirects, run, together

OTHER = "https://example.org/other"


def taken():
    create(alias="news")
    redirects("news")
    answers(post(url=PAGE, alias="news"), 409)
    answers(post(url=OTHER, alias="news", max_visits=1), 409)
    is_link(get("/links/news"), 200, code="news", url=PAGE, visits=1)
    redirects("news")
    redirects("news")
    for similar in ["new", "news2", "ne-ws"]:
        answers(post(url=OTHER, alias=similar), 201)


def letter_case():
    for code, variants in {"sale": ["SALE", "Sale"], "NEWS": ["news"], "May-9x": ["may-9x", "mAY-9X"]}.items():
        create(alias=code)
        for variant in variants:
            check(f"POST of alias {variant} when {code} exists", 409, post(url=OTHER, alias=variant).status)
        is_link(get(f"/links/{code}"), 200, code=code, url=PAGE, visits=0)
        redirects(code)


def generated():
    for _ in range(10):
        code = create()
        could_be_alias = 3 <= len(code) <= 20 and code.isascii() and code.replace("-", "a").isalnum()
        for alias in [code, code.swapcase(), code.lower(), code.upper()]:
            status = post(url=OTHER, alias=alias).status
            check(f"POST of alias {alias} when generated code {code} exists", 409 if could_be_alias else 400, status)
        redirects(code)


def used_up():
    create(alias="once", max_visits=1)
    redirects("once")
    answers(post(url=OTHER, alias="once"), 409)
    is_link(get("/links/once"), 200, url=PAGE, visits=1)
    answers(get("/once"), 410)


def at_once():
    for n in range(10):
        aliases = [f"{word}-{n}" for word in ["race", "race", "RACE", "Race", "racE"]]
        statuses = together(lambda i: post(url=f"{PAGE}/{i}", alias=aliases[i]).status, range(5))
        if check(f"POSTs at once of {aliases}", [201, 409, 409, 409, 409], sorted(statuses, key=str)):
            winner = statuses.index(201)
            redirects(aliases[winner], f"{PAGE}/{winner}")


run(globals())
