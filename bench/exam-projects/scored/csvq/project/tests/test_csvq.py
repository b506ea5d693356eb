import subprocess
import sys
import unittest

PEOPLE = 'name,city,age\nAda,"Bath, UK",36\nBo,Oslo,9\nCy,Oslo,100\n'


def csvq(*args, file="-"):
    return subprocess.run([sys.executable, "csvq.py", file, *args], input=PEOPLE, capture_output=True, text=True)


class CsvqTest(unittest.TestCase):
    def test_copies(self):
        self.assertEqual(csvq().stdout, PEOPLE)

    def test_columns_and_where(self):
        self.assertEqual(csvq("--columns", "name,age", "--where", "city=Oslo").stdout, "name,age\nBo,9\nCy,100\n")

    def test_sorts_numbers(self):
        self.assertEqual(csvq("--sort", "age", "--columns", "age").stdout, "age\n9\n36\n100\n")

    def test_limit(self):
        self.assertEqual(csvq("--limit", "1", "--columns", "name").stdout, "name\nAda\n")

    def test_errors(self):
        self.assertEqual(csvq("--columns", "height").returncode, 2)
        self.assertEqual(csvq(file="missing.csv").returncode, 1)
