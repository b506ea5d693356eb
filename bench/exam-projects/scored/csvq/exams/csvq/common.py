"""Runs csvq as a user does. Each acN.py takes the name of one of its scenarios."""
import csv
import io
import os
import subprocess
import sys

csv.field_size_limit(10**7)


def data_path(name):
    return os.path.join(os.environ["VRALPHY_EXAM_DATA"], name)


def short(value):
    text = repr(value)
    return text if len(text) < 700 else text[:350] + " ... " + text[-350:]


class Run:
    """csvq on `text`, saved to a file or, with file="-", piped in."""

    def __init__(self, text, *options, file=None):
        if file is None:
            file = data_path("input.csv")
            with open(file, "wb") as out:
                out.write(text.encode("utf-8"))
        self.did = f"csvq {[file, *options]} on input {short(text)}"
        done = subprocess.run(
            [sys.executable, "csvq.py", file, *options],
            input=text.encode("utf-8") if file == "-" else b"",
            capture_output=True,
            timeout=60,
        )
        self.code = done.returncode
        self.out = done.stdout.decode("utf-8", "replace")
        self.err = done.stderr.decode("utf-8", "replace")

    def require(self, holds, expected):
        if not holds:
            print(f"Did: {self.did}\nExpected: {expected}")
            print(f"Got: exit {self.code}, stdout {short(self.out)}")
            print(f"     stderr {short(self.err)}")
            sys.exit(1)

    def gives(self, expected):
        """The same cells as the CSV `expected`; optional quoting is left free."""
        self.require(
            self.code == 0 and cells(self.out) == cells(expected),
            f"exit 0 and the rows of {short(expected)}",
        )
        self.require(
            self.out.endswith("\n") and self.out.count("\r") == expected.count("\r"),
            f"\\n line ends, as in {short(expected)}",
        )


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def main(scenarios):
    scenarios[sys.argv[1]]()
