import json
import re
import secrets
import string
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

from .store import Store

ALIAS = re.compile(r"[A-Za-z0-9-]{3,20}")


def is_web_url(url):
    return isinstance(url, str) and url.lower().startswith(("http://", "https://")) and url.isprintable()


def public(link):
    return {key: link[key] for key in ("code", "url", "visits")}


def create(store, body):
    url, alias, max_visits = (body.get(key) for key in ("url", "alias", "max_visits"))
    if not is_web_url(url):
        return 400, {"error": "url must be an http or https URL"}
    if alias is not None and not (isinstance(alias, str) and ALIAS.fullmatch(alias)):
        return 400, {"error": "alias must be 3 to 20 letters, digits or hyphens"}
    if max_visits is not None and not (type(max_visits) is int and max_visits >= 0):
        return 400, {"error": "max_visits must be a whole number"}
    code = alias or secrets.token_hex(6)
    if not store.add(code, url, max_visits):
        return 409, {"error": "that alias is taken"}
    return 201, public(store.find(code))


def look_up(store, path):
    wants_details = path.startswith("/links/")
    link = store.find(path[len("/links/") :] if wants_details else path[1:])
    if link is None:
        return 404, {"error": "no such link"}
    if wants_details:
        return 200, public(link)
    if link["max_visits"] is not None and link["visits"] >= link["max_visits"]:
        return 410, {"error": "this link is used up"}
    store.count_visit(link["code"])
    return 302, {"url": link["url"]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        with self.server.lock:
            self.reply(*look_up(self.server.store, self.path.partition("?")[0]))

    def do_POST(self):
        if self.path != "/links":
            return self.reply(404, {"error": "not found"})
        try:
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        except ValueError:
            body = None
        with self.server.lock:
            self.reply(*create(self.server.store, body if isinstance(body, dict) else {}))

    def reply(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        if status == 302:
            self.send_header("Location", quote(body["url"], safe=string.punctuation + " "))
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


class Server(ThreadingHTTPServer):
    request_queue_size = 128


def make_server(port, database):
    store = Store(database)
    server = Server(("127.0.0.1", port), Handler)
    server.store = store
    server.lock = threading.Lock()
    return server
