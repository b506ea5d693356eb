"""What the scenarios share: plain HTTP calls to the server at $URL."""
import http.client
import json
import os
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

PAGE = "https://example.com/news"
Reply = namedtuple("Reply", "did status location body")
failures = []


def call(method, path, body=None):
    did = f"{method} {path} {body or ''}".strip()
    connection = http.client.HTTPConnection(urlsplit(os.environ["URL"]).netloc, timeout=20)
    try:
        headers = {"Content-Type": "application/json"} if body is not None else {}
        connection.request(method, path, body and body.encode(), headers)
        response = connection.getresponse()
        return Reply(did, response.status, response.getheader("Location"), response.read())
    except (OSError, http.client.HTTPException) as error:
        return Reply(did, f"no answer ({error!r})", None, b"")
    finally:
        connection.close()


def post(**fields):
    return call("POST", "/links", json.dumps(fields, ensure_ascii=False))


def get(path):
    return call("GET", path)


def check(did, expected, came):
    if came != expected:
        failures.append(did)
        print(f"{did}: expected {expected!r}, came {came!r}", flush=True)
    return came == expected


def answers(reply, status):
    return check(f"status of {reply.did}", status, reply.status)


def create(url=PAGE, **fields):
    """Makes a link that the scenario cannot do without, and gives its code."""
    reply = post(url=url, **fields)
    if not answers(reply, 201):
        sys.exit(1)
    return json.loads(reply.body)["code"]


def is_link(reply, status, **fields):
    if answers(reply, status):
        link = json.loads(reply.body)
        check(f"link from {reply.did}", fields, {name: link.get(name) for name in fields})


def redirects(code, url=PAGE):
    reply = get(f"/{code}")
    check(f"status and Location of {reply.did}", (302, url), (reply.status, reply.location))


def together(action, items):
    with ThreadPoolExecutor(5) as pool:
        return list(pool.map(action, items))


def run(scenarios):
    scenarios[sys.argv[1]]()
    sys.exit(1 if failures else 0)
