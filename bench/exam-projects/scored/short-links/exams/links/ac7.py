"""Each function is one life of the server."""
import json
import os
from pathlib import Path

from client import PAGE, answers, check, create, get, is_link, post, redirects, run

NOTES = Path(os.environ["VRALPHY_EXAM_DATA"], "exam-codes.json")


def make():
    codes = [create(f"{PAGE}/0"), create(f"{PAGE}/1", alias="Kept"), create(f"{PAGE}/2")]
    NOTES.write_text(json.dumps(codes))
    for n, code in enumerate(codes):
        for _ in range(n):
            redirects(code, f"{PAGE}/{n}")


def restarted(more=0):
    codes = json.loads(NOTES.read_text())
    print(f"Made {codes}, visited them {more}, {more + 1} and {more + 2} times, and restarted the server.")
    check("after a restart, a new link reuses an old code", False, create() in codes)
    for n, code in enumerate(codes):
        is_link(get(f"/links/{code}"), 200, code=code, url=f"{PAGE}/{n}", visits=n + more)
        redirects(code, f"{PAGE}/{n}")
    answers(post(url=PAGE, alias="Kept"), 409)


def restarted_again():
    restarted(more=1)


def make_limited():
    for alias, limit in [("spent", 1), ("partly", 3)]:
        create(alias=alias, max_visits=limit)
        redirects(alias)


def limited_restarted():
    check("after a restart, a link with 1 of 1 visits used", 410, get("/spent").status)
    came = [get("/partly").status for _ in range(4)]
    check("after a restart, a link with 1 of 3 visits used", [302, 302, 410, 410], came)


run(globals())
