from collections import Counter

from api import OTHER, PAGE, check, create, get, look, post, status, together, visit


def taken():
    create(alias="news")
    visit("news")
    status(409, post(url=OTHER, alias="news", max_visits=1), post(url=PAGE, alias="news"))
    look("news", 1)
    visit("news")
    create(OTHER, alias="news-2")
    # A link that is used up still holds its alias.
    create(alias="once", max_visits=1)
    visit("once")
    status(409, post(url=OTHER, alias="once"))
    status(410, get("/once"))


def letter_case():
    create(alias="Spring-Sale")
    create(alias="news")
    status(409, *[post(url=OTHER, alias=a) for a in ["spring-sale", "SPRING-SALE", "Spring-SalE", "News"]])
    for code in ["Spring-Sale", "news"]:
        look(code, 0)
        visit(code)
    # Generated codes count too, where they have the form of an alias.
    for code in [create() for _ in range(10)]:
        if 3 <= len(code) <= 20 and code.isascii() and code.replace("-", "a").isalnum():
            status(409, post(url=OTHER, alias=code), post(url=OTHER, alias=code.swapcase()))
            visit(code)


def at_once():
    for n in range(10):
        aliases = [f"{word}-{n}" for word in ["sale", "sale", "Sale", "SALE", "salE"]]
        came = together(lambda i: post(url=f"{PAGE}?by={i}", alias=aliases[i]), range(5))
        check(f"POST /links with aliases {aliases} at once", {201: 1, 409: 4}, dict(Counter(came)))
        winner = came.index(201)
        visit(aliases[winner], f"{PAGE}?by={winner}")
