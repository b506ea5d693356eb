from api import PAGE, get, is_link, post, status, visit


def is_used(alias):
    url = f"{PAGE}?for={alias}"
    answer = post(url=url, alias=alias)
    status(201, answer)
    is_link(answer, alias, url, 0)
    visit(alias, url)


def allowed():
    for alias in ["abc", "a" * 20, "Spring-Sale-25", "NEWS", "007", "---", "-edge-"]:
        is_used(alias)


def refused():
    is_used("fine")
    status(400, *[post(url=PAGE, alias=alias) for alias in [
        "", "a", "ab", "b" * 21,
        "my_link", "my link", "my.link", "my/link", " news", "news ", "news\n",
        "café", "１２３", "١٢٣", "kırmızı", "en–dash",
        12345, 0, True, False, ["news"], [], {},
    ]])
    status(404, get("/ab"), get("/" + "b" * 21), get("/" + "b" * 20), get("/my_link"))


def like_the_api():
    for alias in ["links-2", "linkstore", "links"]:
        is_used(alias)
