import xml.etree.ElementTree as ET
from itertools import pairwise

import pytest

from core.scenario.names import END, START
from core.trace.diagram import to_dot, to_svg
from core.trace.layout import layout_for
from core.trace.model import EdgeShape, NodeShape, Shape

NAMES = [f"n{number}" for number in range(300)]
CHAIN = list(pairwise([START, *NAMES]))


def shape(names, edges):
    return Shape(
        nodes=[NodeShape(name=name) for name in names],
        edges=[EdgeShape(source=source, target=target) for source, target in edges],
    )


def labels(graph):
    svg = ET.fromstring(to_svg(to_dot({(): graph})))
    return [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_a_small_loop_keeps_its_curves():
    assert layout_for([shape("ab", [(START, "a"), ("a", "b"), ("b", "a"), ("a", "a"), ("a", END)])]) == {}


@pytest.mark.parametrize("edges", [CHAIN, [edge for name in NAMES for edge in ((START, name), (name, END))]])
def test_a_long_or_wide_graph_keeps_its_rows(edges):
    assert "layout" not in layout_for([shape(NAMES, edges)])


@pytest.mark.parametrize("target", [END, "n0"])
def test_a_graph_with_many_long_edges_is_drawn_whole_in_a_grid(target):
    graph = shape(NAMES, CHAIN + [(name, target) for name in NAMES])
    assert layout_for([graph])["layout"] == "osage"
    assert set(labels(graph)) >= set(NAMES)


@pytest.mark.parametrize("character", ["\x00", "\x1b", "\uffff"])
def test_a_name_that_xml_cannot_hold_is_still_drawn(character):
    name = f"a{character}b"
    assert labels(shape([name], [(START, name)])) == ["START", "a\N{REPLACEMENT CHARACTER}b"]
