from common import check

rows = ["a,b"] + [f"{n},x" for n in range(20000)]
check("\n".join(rows) + "\n", [], rows)
cell = "x" * 200000
check(f"a,b\n1,{cell}\n", [], ["a,b", ["1", cell]])
