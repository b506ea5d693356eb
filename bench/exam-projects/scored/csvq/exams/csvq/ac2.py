from common import check

DATA = "a,b,c\n1,2,3\n4,,6\n1,2,9\n"
check(DATA, ["--columns", "a,b"], ["a,b", "1,2", "4,", "1,2"])
check(DATA, ["--columns", "c,a"], ["c,a", "3,1", "6,4", "9,1"])
check(DATA, ["--columns", "b,c,a"], ["b,c,a", "2,3,1", ",6,4", "2,9,1"])
check(DATA, ["--columns", "b"], ["b", "2", "", "2"])
check("a,b,c\n", ["--columns", "c,a"], ["c,a"])
check('a,b\n1,"x,""\ny"\n', ["--columns", "b,a"], ["b,a", ['x,"\ny', "1"]])

NAMES = "id,ID,unit price,año,0, id\nu,v,w,x,y,z\n"
check(NAMES, ["--columns", "ID,id"], ["ID,id", "v,u"])
check(NAMES, ["--columns", "año,unit price"], ["año,unit price", "x,w"])
check(NAMES, ["--columns", "0, id"], ["0, id", "y,z"])
