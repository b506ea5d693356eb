import json
import re

from client import PAGE, answers, call, check, create, get, is_link, post, redirects, run, together


def new_codes():
    is_link(post(url=PAGE), 201, url=PAGE, visits=0)
    urls = [PAGE] * 10 + [f"http://example.org/{n}" for n in range(50)]
    codes = together(create, urls)
    check("different codes from 60 POSTs, 10 of them of one URL", 60, len(set(codes)))
    for code, url in zip(codes, urls):
        redirects(code, url)


def exact():
    for url in [
        "http://example.com",
        "https://Example.COM:443/A/../b/.//C/",
        "HTTPS://example.com/",
        "https://example.com/?b=2&a=1&a=&c=x+y#Top",
        "https://example.com/a%20b%2fc%2F%25?q=%C3%A9%26",
        "https://example.com/a?",
        "https://example.com/a#",
        "https://example.com/~a!$&'()*+,;=:@?x[]=1",
        "https://reader@example.com:8443/",
        "http://[2001:db8::1]:8080/a",
        "https://example.com/?q=" + "a" * 1900,
    ]:
        is_link(post(url=url), 201, url=url)
        redirects(create(url), url)


def loose_ascii():
    """Strict URL syntax forbids these, so they may be refused, but never altered."""
    redirects(create())
    for tail in ["a|b", "{name}", "a^b", "100%", '"a"', "a`b"]:
        url = f"https://example.com/?q={tail}"
        reply = post(url=url)
        if reply.status != 400 and answers(reply, 201):
            redirects(json.loads(reply.body)["code"], url)


def non_ascii():
    for tail, encoded in [
        ("café", "caf%C3%A9"),
        ("日本?q=€#ü", "%E6%97%A5%E6%9C%AC?q=%E2%82%AC#%C3%BC"),
        ("😀", "%F0%9F%98%80"),
        ("a%20b/é?x[]=%2F&y=1+2", "a%20b/%C3%A9?x[]=%2F&y=1+2"),
    ]:
        url = f"https://example.com/{tail}"
        for made in [post(url=url), call("POST", "/links", json.dumps({"url": url}))]:
            if answers(made, 201):
                reply = get("/" + json.loads(made.body)["code"])
                location = re.sub("%..", lambda escape: escape[0].upper(), reply.location or "")
                check(f"redirect for {url}", (302, f"https://example.com/{encoded}"), (reply.status, location))


def unknown():
    code = create()
    redirects(code)
    for other in ["nothing", "x", code + "x", code[:-1], "z" * 100, "caf%C3%A9", "%25", "favicon.ico"]:
        answers(get(f"/{other}"), 404)


run(globals())
