from common import Run, main

TEXT = "name,city\nAl,Oslo\nBo,Rome\n"


def refused(name, text, *options):
    run = Run(text, *options)
    run.require(
        run.code == 2 and name in run.err and run.out == "",
        f"exit 2, {name!r} on stderr and nothing on stdout",
    )


def each_option():
    refused("price", TEXT, "--columns", "price")
    refused("price", TEXT, "--where", "price=1")
    refused("price", TEXT, "--sort", "price")
    refused("City", TEXT, "--sort", "City")
    refused("größe m", TEXT, "--columns", "größe m")


def among_good():
    refused("price", TEXT, "--columns", "name,price,city")
    refused("price", TEXT, "--where", "city=Oslo", "--where", "price=")
    refused("price", TEXT, "--where", "price=1", "--where", "city=Oslo")
    refused("price", TEXT, "--columns", "name", "--sort", "price")


def no_rows():
    for bad in [("--columns", "price"), ("--where", "price=1"), ("--sort", "price")]:
        refused("price", "name,city\n", *bad)
        refused("price", TEXT, "--where", "city=Paris", *bad)
        refused("price", TEXT, "--limit", "0", *bad)


main(globals())
