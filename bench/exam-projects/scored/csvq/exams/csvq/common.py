"""Runs csvq as a user would, and compares what comes out."""

import os
import re
import subprocess
import sys
import tempfile

FIELD = re.compile(r'(?:"((?:[^"]|"")*)"|([^",\r\n]*))([,\n])')


def parse(text):
    """Strict CSV: any field may be quoted, special ones must be; LF ends."""
    rows, row, at = [], [], 0
    while at < len(text):
        match = FIELD.match(text, at)
        if not match:
            return None
        quoted, plain, end = match.groups()
        row.append(plain if quoted is None else quoted.replace('""', '"'))
        if end == "\n":
            rows.append(row)
            row = []
        at = match.end()
    return None if row else rows


def short(value):
    text = ascii(value)
    if len(text) < 600:
        return text
    return f"{text[:150]} ... ({len(text)} characters in all) ... {text[-150:]}"


class Run:
    """One run. The text goes in a file, or on stdin when `file` is given."""

    def __init__(self, text, args, file=None):
        data = text.encode("utf-8")
        base = os.environ.get("VRALPHY_EXAM_DATA")
        with tempfile.TemporaryDirectory(dir=base) as folder:
            path = os.path.join(folder, "input.csv")
            with open(path, "wb") as handle:
                handle.write(data)
            done = subprocess.run(
                [sys.executable, "csvq.py", file or path, *args],
                input=data if file else b"",
                capture_output=True,
                timeout=60,
            )
        self.code = done.returncode
        self.out = done.stdout.decode("utf-8", "replace")
        self.err = done.stderr.decode("utf-8", "replace")
        self.did = f"csvq {file or 'FILE'} {short(args)} on {short(text)}"

    def require(self, ok, expected):
        if not ok:
            print(f"Did: {self.did}\nExpected: {expected}")
            print(f"Got: exit {self.code}, stdout {short(self.out)}")
            print(f"     stderr {short(self.err)}")
            sys.exit(1)


def check(text, args, expected, **how):
    """Expected is a list of rows: each a list, or plain cells like 'a,b'."""
    rows = [r.split(",") if isinstance(r, str) else r for r in expected]
    run = Run(text, args, **how)
    run.require(
        run.code == 0 and parse(run.out) == rows,
        "exit 0 and CSV with \\n line ends (fields with commas, quotes or "
        f"line breaks quoted) holding {short(rows)}",
    )


def check_sort(cells, expected):
    """Sort by v. The falling ids show whether equal rows keep their order."""
    rows = [[str(len(cells) - n), cell] for n, cell in enumerate(cells)]
    text = "id,v\n" + "".join(",".join(row) + "\n" for row in rows)
    wanted = []
    for cell in expected:
        wanted.append(next(row for row in rows if row[1] == cell))
        rows.remove(wanted[-1])
    check(text, ["--sort", "v"], ["id,v"] + wanted)
