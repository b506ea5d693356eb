from common import check

ROWS = ["a,b"] + [f"{20 - n},x" for n in range(12)]
for n in [1, 2, 10, 11, 12, 13, 1000, 0]:
    check("\n".join(ROWS) + "\n", ["--limit", str(n)], ROWS[: n + 1])
check("a,b\n", ["--limit", "3"], ["a,b"])
check('a,b\n"x\ny",1\nz,2\n', ["--limit", "1"], ["a,b", ["x\ny", "1"]])
