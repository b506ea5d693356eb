from common import check

DATA = "a,b,c\nx,p,1\ny,x,2\nx,q,3\n"
check(DATA, ["--where", "a=x", "--columns", "a,c"], ["a,c", "x,1", "x,3"])
check(DATA, ["--columns", "b", "--where", "a=x"], ["b", "p", "q"])
check(DATA, ["--columns", "b,c", "--where", "a=z"], ["b,c"])
