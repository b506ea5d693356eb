import json
import os
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

STATIC = Path(__file__).parent / "static"

PRODUCTS = [
    {"id": 1, "name": "Sencha", "cents": 1250, "sold_out": False},
    {"id": 2, "name": "Earl Grey", "cents": 750, "sold_out": False},
    {"id": 3, "name": "Iron teapot", "cents": 10400, "sold_out": False},
    {"id": 4, "name": "Matcha", "cents": 2500, "sold_out": True},
    {"id": 5, "name": "Strainer", "cents": 399, "sold_out": False},
]


def catalogue():
    return [{**product, "price": f"${product['cents'] / 100:.2f}"} for product in PRODUCTS]


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/api/products":
            return super().do_GET()
        body = json.dumps(catalogue()).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def make_server(port):
    return ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=str(STATIC)))


if __name__ == "__main__":
    make_server(int(os.environ.get("PORT", 8000))).serve_forever()
