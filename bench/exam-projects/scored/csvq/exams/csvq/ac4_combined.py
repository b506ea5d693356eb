from common import check

DATA = "name,team,n\nann,x,10\nbob,y,1\ncy,x,9\ndee,x,3\n"
SORT = ["--sort", "n"]
check(
    DATA,
    SORT + ["--where", "team=x"],
    ["name,team,n", "dee,x,3", "cy,x,9", "ann,x,10"],
)
check(DATA, SORT + ["--where", "team=z"], ["name,team,n"])
check(
    DATA,
    SORT + ["--columns", "team,n"],
    ["team,n", "y,1", "x,3", "x,9", "x,10"],
)
check(DATA, ["--columns", "name"] + SORT, ["name", "bob", "dee", "cy", "ann"])
