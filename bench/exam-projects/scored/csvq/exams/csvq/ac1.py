from common import Run, main


def values():
    text = "name,zip,note\nZoë,007, padded \n東京,4.50,\n,,\nAl,1e3,a\\b\nAl,1e3,a\\b\n"
    Run(text).gives(text)
    Run("b,a\r\n2,1\r\n4,3").gives("b,a\n2,1\n4,3\n")
    Run("a,b\n").gives("a,b\n")
    Run('a\nx\n""\ny\n').gives('a\nx\n""\ny\n')


def quoting():
    text = 'id,"note, long"\n1,"a, b"\n2,"say ""hi"""\n3,"one\n\ntwo"\n4,""",\n"\n'
    run = Run(text)
    run.gives(text)
    for field in ['"note, long"', '"a, b"', '"say ""hi"""', '"one\n\ntwo"']:
        run.require(field in run.out, f"the quoted field {field!r}")


def windows_break():
    Run('id,note\r\n1,"one\r\ntwo"\r\n2,x\r\n').gives('id,note\n1,"one\r\ntwo"\n2,x\n')


def carriage_return():
    text = 'id,note\n1,"one\rtwo"\n2,x\n'
    Run(text).gives(text)


def long_field():
    text = 'id,body\n1,"' + "a log line, one of many\n" * 6000 + '"\n2,short\n'
    Run(text).gives(text)


main(globals())
