from common import Run, main


def exact():
    text = "id,v\n1,Oslo\n2,oslo\n3,Oslo S\n4, Oslo\n5,4.5\n6,4.50\n7,Oslo\n"
    text += '8,"Å, b"\n'
    Run(text, "--where", "v=Oslo").gives("id,v\n1,Oslo\n7,Oslo\n")
    Run(text, "--where", "v= Oslo").gives("id,v\n4, Oslo\n")
    Run(text, "--where", "v=4.5").gives("id,v\n5,4.5\n")
    Run(text, "--where", "v=Å, b").gives('id,v\n8,"Å, b"\n')
    Run(text, "--where", "v=Os").gives("id,v\n")


def empty_or_equals():
    text = 'id,v\n1,\n2, \n3,a=b\n4,a\n5,YQ==\n6,=\n7,""\n'
    Run(text, "--where", "v=").gives("id,v\n1,\n7,\n")
    Run(text, "--where", "v=a=b").gives("id,v\n3,a=b\n")
    Run(text, "--where", "v=YQ==").gives("id,v\n5,YQ==\n")
    Run(text, "--where", "v==").gives("id,v\n6,=\n")


def several():
    text = "a,b,c\n1,x,p\n1,y,p\n2,x,p\n1,x,q\n"
    two = ["--where", "a=1", "--where", "b=x"]
    Run(text, *two).gives("a,b,c\n1,x,p\n1,x,q\n")
    Run(text, *two, "--where", "c=p").gives("a,b,c\n1,x,p\n")
    Run(text, "--where", "a=1", "--where", "a=2").gives("a,b,c\n")
    Run(text, "--where", "a=2", "--where", "a=2").gives("a,b,c\n2,x,p\n")


main(globals())
