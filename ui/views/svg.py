"""Prepares Graphviz's SVG for the page: ids to mark, and in the editor, handles and things to click."""

import json
import re
import xml.etree.ElementTree as ET
from functools import lru_cache

from markupsafe import Markup

from core.scenario.model import Path
from core.scenario.names import END, START
from core.trace.diagram import Diagram, to_svg
from core.trace.text import node_label


def element_id(number: int, kind: str, index: int) -> str:
    return f"g{number}-{kind}{index}"


@lru_cache(maxsize=256)
def decorated(diagram: Diagram, number: int, colours: tuple[int | None, ...], path: Path | None) -> Markup:
    """`path` leads to the graph in the scenario; None draws it read-only."""
    svg = ET.fromstring(
        re.sub(r' xmlns(:\w+)?="[^"]*"| xml:space="preserve"', "", to_svg(diagram.dot), count=2)
    )
    width, height = (float(svg.attrib.pop(side).removesuffix("pt")) for side in ("width", "height"))
    edges = "; ".join(
        f"{node_label(source)} to {node_label(target)}" for source, target, _ in diagram.edges[:40]
    )
    svg.attrib |= {"role": "img", "aria-label": f"Graph. {edges}", "style": f"--w:{width}px;--h:{height}px"}
    if path is not None:
        svg.set("data-graph", json.dumps(path))
    canvas = svg[0]
    del canvas.attrib["id"]
    for group in list(canvas):
        if group.tag != "g":
            canvas.remove(group)
            continue
        kind, index = group.attrib["id"][0], int(group.attrib["id"][1:])
        group.set("id", element_id(number, kind, index))
        if kind == "n":
            _node(group, diagram.names[index], colours[index], path)
            canvas.remove(group)
            canvas.append(group)  # over the edges, so that its handles can be reached
        else:
            _edge(group, diagram.edges[index], path)
    return Markup(ET.tostring(svg, encoding="unicode"))


def _node(group: ET.Element, name: str, colour: int | None, path: Path | None) -> None:
    group[0].text = node_label(name)
    group.set("class", "node terminal" if colour is None else f"node c{colour}")
    if path is None:
        return
    group.set("data-node", name)
    if name == END:
        return
    group.set("data-do", json.dumps(["pick", path, name]))
    outline = [
        shape.get("d") or shape.get("points", "") for shape in group if shape.tag in ("path", "polygon")
    ]
    points = [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", outline[-1])]
    xs, ys = points[::2], points[1::2]
    _handle(group, (min(xs) + max(xs)) / 2, max(ys) + 5, "Add the next node", ["add_next", path, name])
    if name != START:
        _handle(
            group, max(xs) + 5, (min(ys) + max(ys)) / 2, "Add a parallel node", ["add_parallel", path, name]
        )


def _handle(node: ET.Element, x: float, y: float, title: str, action: list[object]) -> None:
    attributes = {"class": f"handle {action[0]}", "transform": f"translate({x:.1f} {y:.1f})"}
    handle = ET.SubElement(node, "g", attributes | {"data-do": json.dumps(action)})
    ET.SubElement(handle, "title").text = title
    ET.SubElement(handle, "circle", r="7.5")
    ET.SubElement(handle, "path", d="M-4 0H4M0 -4V4")


def _edge(group: ET.Element, edge: tuple[str, str, str], path: Path | None) -> None:
    source, target, kind = edge
    note = {"plain": "", "route": ", on a condition", "join": ", which waits for all its edges"}[kind]
    group[0].text = f"{node_label(source)} to {node_label(target)}{note}"
    line = group.find("path")
    if path is not None and line is not None:
        group.set("data-do", json.dumps(["pick", path, source, target]))
        ET.SubElement(group, "path", {"class": "reach", "d": line.attrib["d"]})
