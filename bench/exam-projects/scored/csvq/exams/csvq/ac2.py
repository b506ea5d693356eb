from common import Run, main

TEXT = "a,b,c\n1,x,p\n2,y,q\n1,x,r\n"


def order():
    Run(TEXT, "--columns", "a,b").gives("a,b\n1,x\n2,y\n1,x\n")
    Run(TEXT, "--columns", "c,a").gives("c,a\np,1\nq,2\nr,1\n")
    Run(TEXT, "--columns", "b,c,a").gives("b,c,a\nx,p,1\ny,q,2\nx,r,1\n")
    Run(TEXT, "--columns", "b").gives("b\nx\ny\nx\n")


def edges():
    text = 'id,ID,full name,größe\n1,A,"Lee, ""Al""\nJr",\n2,B,Bo,9\n'
    Run(text, "--columns", "ID,full name").gives(
        'ID,full name\nA,"Lee, ""Al""\nJr"\nB,Bo\n'
    )
    Run(text, "--columns", "größe").gives('größe\n""\n9\n')
    Run("a,b,c\n", "--columns", "c,a").gives("c,a\n")


def combined():
    Run(TEXT, "--columns", "c", "--where", "a=1").gives("c\np\nr\n")
    Run(TEXT, "--columns", "b,c", "--sort", "a").gives("b,c\nx,p\nx,r\ny,q\n")


main(globals())
