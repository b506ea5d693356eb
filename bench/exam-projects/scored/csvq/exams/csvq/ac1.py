from common import check

check("b,a\n2,x\n1,y\n2,x\n", [], ["b,a", "2,x", "1,y", "2,x"])
check("a,b\n", [], ["a,b"])
check("a,b\n1,2", [], ["a,b", "1,2"])
check("a,b\r\n1,2\r\n3,4\r\n", [], ["a,b", "1,2", "3,4"])
check('a\nx\n""\ny\n', [], ["a", "x", "", "y"])
for row in ["007,4.50", " x , ", ",", "Zoë,東京😀", "#c,a\\", "a;b,c\td'"]:
    check(f"a,b\n{row}\n1,2\n", [], ["a,b", row, "1,2"])
for cell in ["x, y", 'say "hi"', '"', "x\ny", "x\n\ny\n", ',"\n",']:
    field = '"' + cell.replace('"', '""') + '"'
    check(f"a,{field}\n{field},z\n", [], [["a", cell], [cell, "z"]])
