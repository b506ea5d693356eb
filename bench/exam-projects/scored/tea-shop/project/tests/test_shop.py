import json
import threading
import unittest
from http.client import HTTPConnection

from shop import make_server


class ShopTest(unittest.TestCase):
    def setUp(self):
        self.server = make_server(0)
        threading.Thread(target=self.server.serve_forever, args=(0.01,)).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

    def get(self, path):
        connection = HTTPConnection(*self.server.server_address)
        self.addCleanup(connection.close)
        connection.request("GET", path)
        return connection.getresponse().read().decode()

    def test_lists_the_range(self):
        products = json.loads(self.get("/api/products"))
        self.assertEqual([p["price"] for p in products], ["$12.50", "$7.50", "$104.00", "$25.00", "$3.99"])
        self.assertEqual([p["name"] for p in products if p["sold_out"]], ["Matcha"])

    def test_page_has_its_controls(self):
        page = self.get("/")
        for text in ["Sort by", "Price: low to high", "Subtotal", "Shipping"]:
            self.assertIn(text, page)

    def test_script_handles_the_cart(self):
        script = self.get("/app.js")
        for text in ["Add to cart", "Sold out", "Remove", "localStorage", "FREE_SHIPPING_CENTS = 5000"]:
            self.assertIn(text, script)
