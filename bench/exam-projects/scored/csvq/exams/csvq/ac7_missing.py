from common import Run

for name in ["absent.csv", "no such folder/ventes été.csv"]:
    for args in [[], ["--columns", "a", "--sort", "a", "--limit", "0"]]:
        run = Run("", args, file=name)
        run.require(
            run.code == 1
            and name.split("/")[-1] in run.err
            and "Traceback" not in run.err + run.out,
            "exit 1, the file's name on stderr and no traceback",
        )
