from common import check

check('a,b\n"x\ry",1\n', [], ["a,b", ["x\ry", "1"]])
