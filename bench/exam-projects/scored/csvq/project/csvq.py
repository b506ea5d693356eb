"""Filter, sort and cut a CSV file."""

import argparse
import csv
import io
import re
import sys

NUMBER = re.compile(r"\d+(\.\d+)?")


def parse_args(argv):
    parser = argparse.ArgumentParser(prog="csvq")
    parser.add_argument("file")
    parser.add_argument("--columns", type=lambda text: text.split(","))
    parser.add_argument("--where", action="append", default=[], type=lambda text: text.partition("=")[::2])
    parser.add_argument("--sort")
    parser.add_argument("--limit", type=int)
    return parser.parse_args(argv)


def read_table(path):
    source = sys.stdin.buffer if path == "-" else open(path, "rb")
    with io.TextIOWrapper(source, encoding="utf-8-sig", newline="") as text:
        reader = csv.DictReader(text, restval="")
        return reader.fieldnames or [], list(reader)


def sort_rows(rows, column, numeric):
    return sorted(rows, key=lambda row: float(row[column]) if numeric else row[column])


def main(argv):
    args = parse_args(argv)
    try:
        header, table = read_table(args.file)
    except OSError as error:
        print(f"csvq: {args.file}: {error.strerror}", file=sys.stderr)
        return 1

    named = (args.columns or []) + ([args.sort] if args.sort else [])
    for column in named:
        if column not in header:
            print(f"csvq: no such column: {column}", file=sys.stderr)
            return 2

    rows = [row for row in table if all(row.get(column) == value for column, value in args.where)]
    rows = rows[: args.limit]
    if args.sort:
        rows = sort_rows(rows, args.sort, all(NUMBER.fullmatch(row[args.sort]) for row in table))
    columns = [name for name in header if name in args.columns] if args.columns else header

    sys.stdout.reconfigure(encoding="utf-8")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([row[name] for name in columns] for row in rows)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
