import sqlite3
from pathlib import Path

SCHEMA = """
CREATE TABLE IF NOT EXISTS links (
    code TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    visits INTEGER NOT NULL DEFAULT 0,
    max_visits INTEGER
)
"""


class Store:
    def __init__(self, path):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        self.db = sqlite3.connect(path, check_same_thread=False)
        self.db.row_factory = sqlite3.Row
        self.db.execute(SCHEMA)

    def find(self, code):
        return self.db.execute("SELECT * FROM links WHERE code = ?", (code,)).fetchone()

    def add(self, code, url, max_visits):
        """Returns False if the code is taken."""
        cursor = self.db.execute("INSERT OR IGNORE INTO links VALUES (?, ?, 0, ?)", (code, url, max_visits))
        self.db.commit()
        return cursor.rowcount == 1

    def count_visit(self, code):
        self.db.execute("UPDATE links SET visits = visits + 1 WHERE code = ?", (code,))
