from client import PAGE, answers, get, is_link, post, redirects, run


def used(*aliases):
    for alias in aliases:
        url = f"{PAGE}/{alias}"
        is_link(post(url=url, alias=alias), 201, code=alias, url=url)
        redirects(alias, url)
        is_link(get(f"/links/{alias}"), 200, code=alias, url=url)


def refused(*aliases):
    used("fine")
    for alias in aliases:
        answers(post(url=PAGE, alias=alias), 400)


def accepted():
    used("abc", "a" * 20, "Spring-Sale-9", "XYZ", "007", "7e2", "700", "---", "-ab", "ab-", "links-2", "null")


def route_name():
    used("links")


def length():
    refused("", "a", "ab", "a" * 21, "a" * 200)
    answers(get("/ab"), 404)
    answers(get("/" + "a" * 21), 404)


def characters():
    refused(
        "a_b", "a b", "a.b", "a/b", "a+b", "a?b", "a%41", "a[b", " abc", "abc ", "   ", "abc\n", "\nabc", "abc\0",
        "café", "日本語", "١٢٣", "１２３", "a–b", "ab\u212a", "ab\u017f",
    )


def not_text():
    refused(0, 12, 1.5, True, False, [], ["abc"], {})


run(globals())
