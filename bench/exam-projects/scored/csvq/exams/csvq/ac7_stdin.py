from common import check

check("a,b\n2,Zoë\n1,東京\n", [], ["a,b", "2,Zoë", "1,東京"], file="-")
check("a,b\r\n1,2\r\n3,4", [], ["a,b", "1,2", "3,4"], file="-")
check("a,b\n", [], ["a,b"], file="-")
check('a,b\n"x,""\ny",1\n', [], ["a,b", ['x,"\ny', "1"]], file="-")
check('a,b\r\n"x\r\ny",1\r\n', [], ["a,b", ["x\r\ny", "1"]], file="-")
check(
    "a,b\n2,x\n1,y\n1,x\n",
    ["--where", "b=x", "--sort", "a", "--columns", "a", "--limit", "9"],
    ["a", "1", "2"],
    file="-",
)
