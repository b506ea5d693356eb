"""A small client for the scenarios. It never follows a redirect."""
import http.client
import json
import os
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

PAGE = "https://example.com/issue/1"
OTHER = "https://example.org/other"
Answer = namedtuple("Answer", "did status location body")


def check(did, expected, came):
    if came != expected:
        sys.exit(f"{did}: expected {expected!r}, got {came!r}")


def send(method, path, body=None):
    did = f"{method} {path}" + ("" if body is None else f" {body}")
    server = http.client.HTTPConnection(urlsplit(os.environ["URL"]).netloc, timeout=20)
    try:
        if body is None:
            server.request(method, path)
        else:
            server.request(method, path, body.encode(), {"Content-Type": "application/json"})
        reply = server.getresponse()
        return Answer(did, reply.status, reply.getheader("Location"), reply.read())
    except (OSError, http.client.HTTPException) as error:
        return Answer(did, f"no answer ({error!r})", None, b"")
    finally:
        server.close()


def get(path):
    return send("GET", path)


def post(**fields):
    return send("POST", "/links", json.dumps(fields, ensure_ascii=False))


def status(expected, *answers):
    """Reports every answer that has another status."""
    wrong = [f"{a.did}: expected {expected}, got {a.status}" for a in answers if a.status != expected]
    if wrong:
        sys.exit("\n".join(wrong))


def create(url=PAGE, **fields):
    answer = post(url=url, **fields)
    status(201, answer)
    return json.loads(answer.body)["code"]


def visit(code, url=PAGE):
    answer = get(f"/{code}")
    check(f"{answer.did}, status and Location", (302, url), (answer.status, answer.location))


def is_link(answer, code, url, visits):
    expected = {"code": code, "url": url, "visits": visits}
    link = json.loads(answer.body)
    check(answer.did, expected, {key: link.get(key) for key in expected})


def look(code, visits, url=PAGE):
    answer = get(f"/links/{code}")
    status(200, answer)
    is_link(answer, code, url, visits)


def together(action, items):
    """Does the action for each item, five at a time, and gives the statuses."""
    with ThreadPoolExecutor(5) as pool:
        return [answer.status for answer in pool.map(action, items)]
