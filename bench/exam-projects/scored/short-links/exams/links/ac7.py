"""The server is restarted between the steps of a scenario."""
import os
from pathlib import Path

from api import OTHER, create, get, look, post, status, visit

CODE = Path(os.environ["VRALPHY_EXAM_DATA"], "generated-code.txt")


def make():
    code = create()
    CODE.write_text(code)
    create(OTHER, alias="Unvisited")
    for _ in range(3):
        visit(code)


def go_on():
    code = CODE.read_text()
    look(code, 3)
    look("Unvisited", 0, OTHER)
    visit(code)
    visit("Unvisited", OTHER)
    create(OTHER)
    create(alias="later")


def still_there():
    look(CODE.read_text(), 4)
    look("Unvisited", 1, OTHER)
    look("later", 0)


def make_limited():
    create(alias="spent", max_visits=1)
    create(alias="partly", max_visits=3)
    visit("spent")
    visit("partly")


def still_limited():
    status(410, get("/spent"))
    status(409, post(url=OTHER, alias="partly"))
    visit("partly")
    visit("partly")
    status(410, get("/partly"))
