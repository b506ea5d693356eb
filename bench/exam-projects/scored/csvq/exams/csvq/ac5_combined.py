from common import check

DATA = "a,b,n\np,y,5\nq,x,7\nr,x,3\ns,y,1\nt,x,3\nu,x,2\n"
TWO, WHERE, SORT = ["--limit", "2"], ["--where", "b=x"], ["--sort", "n"]
check(DATA, TWO + WHERE, ["a,b,n", "q,x,7", "r,x,3"])
check(DATA, TWO + SORT, ["a,b,n", "s,y,1", "u,x,2"])
check(DATA, SORT + TWO, ["a,b,n", "s,y,1", "u,x,2"])
check(DATA, TWO + ["--columns", "a"] + SORT + WHERE, ["a", "u", "r"])
check(DATA, WHERE + SORT + ["--limit", "0"], ["a,b,n"])
# A cell beyond the limit still makes the column text.
check("a,n\np,9\nq,10\nr,x\n", TWO + SORT, ["a,n", "q,10", "p,9"])
