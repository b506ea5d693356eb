from common import Run, main

TEXT = "k,v\na,3\nb,4\na,2\nb,1\n"


def counts():
    Run(TEXT, "--limit", "1").gives("k,v\na,3\n")
    Run(TEXT, "--limit", "3").gives("k,v\na,3\nb,4\na,2\n")
    Run(TEXT, "--limit", "4").gives(TEXT)
    Run(TEXT, "--limit", "5").gives(TEXT)
    Run('k,v\na,"x\ny"\nb,z\nc,w\n', "--limit", "2").gives('k,v\na,"x\ny"\nb,z\n')


def zero():
    Run(TEXT, "--limit", "0").gives("k,v\n")


def combined():
    Run(TEXT, "--limit", "2", "--where", "k=b").gives("k,v\nb,4\nb,1\n")
    Run(TEXT, "--limit", "2", "--sort", "v").gives("k,v\nb,1\na,2\n")
    options = ["--where", "k=a", "--sort", "v", "--columns", "v"]
    Run(TEXT, "--limit", "1", *options).gives("v\n2\n")


main(globals())
