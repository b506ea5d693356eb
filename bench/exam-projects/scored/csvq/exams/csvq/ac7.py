from common import Run, data_path, main


def stdin():
    text = 'k,v\nZoë,"a, ""b""\nc"\n東京,\n'
    Run(text, file="-").gives(text)
    options = ["--where", "k=a", "--sort", "v", "--columns", "v"]
    Run("k,v\na,3\nb,0\na,2\na,1\n", *options, file="-").gives("v\n1\n2\n3\n")


def stdin_windows():
    run = Run('id,note\r\n1,"one\r\ntwo"\r\n', file="-")
    run.gives('id,note\n1,"one\r\ntwo"\n')


def missing():
    for folder, name, options in [
        ("", "absent.csv", []),
        ("nowhere/", "my café.csv", ["--sort", "v"]),
    ]:
        run = Run("", *options, file=data_path(folder + name))
        run.require(
            run.code == 1 and name in run.err and "Traceback" not in run.err,
            f"exit 1, {name!r} on stderr and no traceback",
        )


main(globals())
