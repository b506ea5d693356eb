import os

from .server import make_server

make_server(int(os.environ.get("PORT", 8000)), os.environ.get("LINKS_DB", "data/links.db")).serve_forever()
