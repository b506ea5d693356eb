from common import Run, main


def sorts(given, expected):
    """Rows are (position, value); `expected` lists the same values in order."""
    def table(values):
        return "id,v\n" + "".join(f"{given.index(v)},{v}\n" for v in values)

    Run(table(given), "--sort", "v").gives(table(expected))


def numbers():
    sorts(["10", "9", "100", "2"], ["2", "9", "10", "100"])
    sorts(["-3", "2", "-10", "-1"], ["-10", "-3", "-1", "2"])
    sorts(
        ["10", "4.50", "-3", "0", "-0.5", "4.125", "-20.25"],
        ["-20.25", "-3", "-0.5", "0", "4.125", "4.50", "10"],
    )


def long_numbers():
    low, high = "1234567890123456781", "1234567890123456782"
    sorts([high, low, "9"], ["9", low, high])


def text():
    sorts(["pear", "apple", "fig"], ["apple", "fig", "pear"])
    sorts(["9", "10", "none", "2"], ["10", "2", "9", "none"])
    sorts(["9", "", "10"], ["", "10", "9"])
    sorts(["1.9.0", "1.10.0", "1.2.0"], ["1.10.0", "1.2.0", "1.9.0"])
    sorts(["3_1", "21_5", "1_2"], ["1_2", "21_5", "3_1"])


def ties():
    Run("id,v\nz,b\ny,a\nx,b\nw,a\n", "--sort", "v").gives("id,v\ny,a\nw,a\nz,b\nx,b\n")
    sorts(["4.50", "10", "4.5", "4.500", "2"], ["2", "4.50", "4.5", "4.500", "10"])
    Run("id,v\n", "--sort", "v").gives("id,v\n")


def filtered():
    rows = "k,v\na,10\nb,5\na,9\na,3\n"
    Run(rows, "--sort", "v", "--where", "k=a").gives("k,v\na,3\na,9\na,10\n")
    Run(rows, "--sort", "v", "--where", "k=c").gives("k,v\n")


main(globals())
