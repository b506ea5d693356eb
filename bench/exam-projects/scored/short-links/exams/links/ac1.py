import json
import re

from api import OTHER, PAGE, check, create, get, is_link, post, status, visit


def new_codes():
    links = {}
    for url in [PAGE, OTHER] * 15:
        answer = post(url=url)
        status(201, answer)
        code = json.loads(answer.body)["code"]
        is_link(answer, code, url, 0)
        check(f"{answer.did} gave {code}; was that code in use", False, code in links)
        links[code] = url
    for code, url in links.items():
        visit(code, url)
    status(404, get("/no-such-code"), get("/x"), get("/favicon.ico"))


def exact():
    for url in [
        "http://example.com",
        "HTTPS://Example.COM:443/Some/Path/",
        "https://example.com/a/../b//c;v=1?z=1&a=2&a=&q=x+y#Top",
        "https://example.com/a%20b%2fc%C3%A9?next=https%3A%2F%2Fexample.org",
        "https://example.com/it's_(fine)!~*,$@?tags[]=a",
        "https://example.com/page?",
        "https://example.com/page#",
        "https://example.com/?token=" + "aB3" * 700,
    ]:
        visit(create(url), url)


def not_ascii():
    for url, expected in [
        ("https://example.com/café", "https://example.com/caf%C3%A9"),
        ("https://example.com/日本?q=€#ü", "https://example.com/%E6%97%A5%E6%9C%AC?q=%E2%82%AC#%C3%BC"),
        ("https://example.com/a%20b/😀?x[]=1+2&y=é", "https://example.com/a%20b/%F0%9F%98%80?x[]=1+2&y=%C3%A9"),
        ("https://bücher.example/", "https://b%C3%BCcher.example/"),
    ]:
        answer = get("/" + create(url))
        status(302, answer)
        # The hex digits may be in either case.
        came = re.sub("%[0-9a-fA-F]{2}", lambda m: m[0].upper(), answer.location or "")
        check(f"Location of a link to {url}", expected, came)
