"""Takes the option to try: columns, where or sort."""

import sys

from common import Run

OPTION = "--" + sys.argv[1]
DATA = "city,price\nOslo,1\nRome,2\n"


def refused(name, text=DATA, before=(), after=(), form="{}"):
    value = f"{name}=1" if OPTION == "--where" else form.format(name)
    run = Run(text, [*before, OPTION, value, *after])
    run.require(
        run.code == 2 and name in run.err and run.out == "",
        f"exit 2, {name!a} on stderr and nothing on stdout",
    )


for name in ["zebra", "CITY", "prices", "unit cost", "größe"]:
    refused(name)
if OPTION == "--columns":
    refused("zebra", form="city,{},price")

# Also when no row would be written, and next to good options.
refused("zebra", text="city,price\n")
refused("zebra", after=["--limit", "0"])
refused("zebra", before=["--where", "city=Paris"])
refused("zebra", after=["--where", "city=Oslo"])
