from common import check

# Each value must match its own row, and none of its near neighbours.
VALUES = ["Oslo", "oslo", "Oslo ", " Oslo", "Osl", "O.*", "", " ", "a", "a=b"]
VALUES += ["a=b=c", "=", "=a", "a=", "4.5", "4.50", "-3", "Zoë", "x,y", "x\ny"]
DATA = "id,v\n" + "".join(f'{n},"{v}"\n' for n, v in enumerate(VALUES))
for n, value in enumerate(VALUES):
    check(DATA, ["--where", f"v={value}"], ["id,v", [str(n), value]])
check(DATA, ["--where", "v=v"], ["id,v"])

DATA = "a,b,c\nx,p,3\ny,p,2\nx,q,2\nx,p,2\nx,p,3\n"
X, P = ["--where", "a=x"], ["--where", "b=p"]
check(DATA, X, ["a,b,c", "x,p,3", "x,q,2", "x,p,2", "x,p,3"])
check(DATA, X + P, ["a,b,c", "x,p,3", "x,p,2", "x,p,3"])
check(DATA, X + P + ["--where", "c=2"], ["a,b,c", "x,p,2"])
check(DATA, X + ["--where", "a=y"], ["a,b,c"])
check(DATA, ["--where", "a=y", "--where", "a=y"], ["a,b,c", "y,p,2"])
check("a,b\n", X, ["a,b"])
check("a b,A B\n1,2\n2,1\n", ["--where", "A B=1"], ["a b,A B", "2,1"])
