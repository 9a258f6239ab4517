"""The sets of the traceability literature, whose links their authors made.

eTour, iTrust and SMOS are distributed by CoEST, and read here from the replication packages of
Hey et al. (FTLR) and Fuchss et al. (LiSSA). Dronology is by Cleland-Huang, Vierhauser and Bayley.
iTrust's matrix by method is kept by the Institute for Software Systems Engineering, JKU Linz.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from layout_clones import Clones, GoldLink, GoldSet, Pin

from reqlens.base.text import decode
from reqlens.code.java.parser import parse_java
from reqlens_encoder.project import RequirementRow

PINS = FTLR, LISSA, DRONOLOGY, TAROT, JKU = [
    Pin("tobhey/finegrained-traceability", "197cf2f395e9e90636436f30d6383465cb9e9f63"),
    Pin(
        "ArDoCo/ReplicationPackage-ICSE25_LiSSA-Toward-Generic-Traceability-Link-Recovery-through-RAG",
        "9d73acd54cc55acbfe917317bcf1bdb5285292a6",
    ),
    Pin("SAREC-Lab/DronologyCourse", "e78be2891eb74ea3e4346f6f24a70b58907c1f01"),
    Pin("huiAlex/TAROT", "869ac1db2f78627bc338736fc47b39d90ff60317"),
    Pin("jku-isse/TraceabilityCDG", "f7205efb65d21b6e21ad3b86011329d54592f137"),
]

_LISSA_SETS = "LiSSA-RATLR-V2/lissa/datasets/req2code/"
_DRONOLOGY_MODULES = (
    "core", "gstation.python.connector", "monitoring", "services", "services.core",
    "services.launch", "ui.javafx", "ui.vaadin", "util",
)  # fmt: skip
# The set calls these Java, but they are a style sheet and a web page.
_SMOS_OTHER_FILES = {"display.java": "display.css", "managerUser.java": "managerUser.html"}


def _ftlr(name: str, answers: str, clones: Clones) -> GoldSet:
    folder = f"datasets/{name}/"
    texts = _by_id(clones, FTLR, folder + "req/")
    requirements = [RequirementRow(id_, "", text) for id_, text in texts.items()]
    code = clones.files(FTLR, "*", under=folder + "code/")
    return _joined(requirements, code, _answers(clones, FTLR, folder + answers))


def _smos(clones: Clones) -> GoldSet:
    def renamed(name: str) -> str:
        java = name.removesuffix(".txt") + ".java"
        return _SMOS_OTHER_FILES.get(java, java)

    folder = _LISSA_SETS + "SMOS/"
    texts = _by_id(clones, LISSA, folder + "UC/")
    files = clones.files(LISSA, "*", under=folder + "CC/")
    return _joined(
        [RequirementRow(id_, "", text) for id_, text in texts.items()],
        {renamed(name): content for name, content in files.items()},
        [(id_, renamed(name)) for id_, name in _answers(clones, LISSA, folder + "answer.csv")],
    )


def _dronology(level: str, clones: Clones) -> GoldSet:
    """The public code is older than the links, so some of them name files that it lacks."""
    folder = f"{_LISSA_SETS}dronology-{level}/"
    parts = {
        id_: text.partition("\n") for id_, text in _by_id(clones, LISSA, folder + "UC/").items()
    }
    modules = [f"edu.nd.dronology.{module}/*.java" for module in _DRONOLOGY_MODULES]
    return _joined(
        [
            RequirementRow(id_, title.strip(), text.strip())
            for id_, (title, _, text) in parts.items()
        ],
        clones.files(DRONOLOGY, *modules),
        _answers(clones, LISSA, folder + "answer.csv"),
    )


def _itrust_methods(clones: Clones) -> GoldSet:
    """The matrix gives no signatures, so a name stands for all of its overloads."""
    titles, *sections = (
        _by_id(clones, TAROT, f"dataset/itrust/unprocessed/req/{part}/")
        for part in ("uc_title", "precon", "mf", "sf", "af")
    )
    requirements = [
        RequirementRow(id_, title, "\n".join(each[id_] for each in sections if id_ in each).strip())
        for id_, title in titles.items()
    ]
    code = clones.files(FTLR, "*", under="datasets/iTrust/code/")
    places = defaultdict(list)
    for path, content in code.items():
        for each in parse_java(decode(content)).declarations:
            if each.is_method:
                places[f"{PurePosixPath(path).stem}::{each.name}"].append((path, each.name_at.line))
    [matrix] = clones.texts(JKU, "TraceTool/src/iTrustFiles/itrust_vote_dev.txt").values()
    header, *rows = csv.reader(matrix.splitlines())
    links = {
        GoldLink(id_, *place)
        for row in rows
        for id_, mark in zip(header[1:], row[1:], strict=True)
        for place in places[row[0]]
        if mark and id_ in titles
    }
    return GoldSet(requirements, code, links)


READERS: dict[str, Callable[[Clones], GoldSet]] = {
    "eTour": partial(_ftlr, "eTour", "etour_solution_links_english.txt"),
    "iTrust": partial(_ftlr, "iTrust", "itrust_solution_links.txt"),
    "SMOS": _smos,
    "Dronology-RE": partial(_dronology, "re"),
    "Dronology-DD": partial(_dronology, "dd"),
    "iTrust-methods": _itrust_methods,
}


def _by_id(clones: Clones, pin: Pin, folder: str) -> dict[str, str]:
    texts = clones.texts(pin, "*", under=folder)
    return {name.removesuffix(".txt"): text.strip() for name, text in texts.items()}


def _answers(clones: Clones, pin: Pin, path: str) -> list[tuple[str, str]]:
    """Each line has a requirement, then its files."""
    rows = (re.findall(r"[^:,\s]+", line) for line in clones.texts(pin, path)[path].splitlines())
    return [(row[0].removesuffix(".txt"), name) for row in rows for name in row[1:]]


def _joined(
    requirements: list[RequirementRow], code: dict[str, bytes], answers: list[tuple[str, str]]
) -> GoldSet:
    """Keep the links whose ends exist. A wrong folder is forgiven if the file's name is unique."""
    ids, links = {row.id for row in requirements}, set()
    for id_, named in answers:
        namesakes = [path for path in code if f"/{path}".endswith("/" + named.rpartition("/")[2])]
        if id_ in ids and (named in code or len(namesakes) == 1):
            links.add(GoldLink(id_, named if named in code else namesakes[0]))
    return GoldSet(requirements, code, links)
