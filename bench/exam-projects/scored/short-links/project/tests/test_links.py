import os
import tempfile
import unittest

from shortlinks.server import create, look_up
from shortlinks.store import Store

URL = "https://example.com/a?b=1"


class LinksTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = os.path.join(folder.name, "links.db")
        self.store = Store(self.path)

    def test_redirects_and_counts(self):
        code = create(self.store, {"url": URL, "max_visits": 1})[1]["code"]
        self.assertEqual(look_up(self.store, f"/{code}"), (302, {"url": URL}))
        self.assertEqual(look_up(self.store, f"/{code}")[0], 410)
        self.assertEqual(look_up(self.store, f"/links/{code}")[1]["visits"], 1)

    def test_refuses_bad_input(self):
        for body in [{}, {"url": "ftp://example.com"}, {"url": "example.com"}, {"url": URL, "alias": "a"}]:
            self.assertEqual(create(self.store, body)[0], 400)

    def test_alias_is_taken(self):
        self.assertEqual([create(self.store, {"url": URL, "alias": "sale"})[0] for _ in range(2)], [201, 409])

    def test_survives_a_restart(self):
        create(self.store, {"url": URL, "alias": "sale"})
        self.assertEqual(Store(self.path).find("sale")["url"], URL)
