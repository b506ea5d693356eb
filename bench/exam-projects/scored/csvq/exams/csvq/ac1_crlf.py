from common import check

check('a,b\r\n"x\r\ny",1\r\n', [], ["a,b", ["x\r\ny", "1"]])
check('a,b\n"x\r\ny\nz",1\n', [], ["a,b", ["x\r\ny\nz", "1"]])
