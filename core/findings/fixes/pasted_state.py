"""Changes to how pasted code declares a key."""

import ast

from ...engine.sites import called_name
from ...scenario.model import Project
from ...scenario.names import is_python_name, unused
from ...scenario.reducers import REDUCERS
from ...scenario.syntax import is_name, string_in
from ...trace.failure import Place
from .case import Case
from .pages import Page, Pages
from .sheet import Splice


def _parts(node: ast.AST, *names: str) -> list[ast.expr]:
    """What stands in the brackets of one of these generic types."""
    if not isinstance(node, ast.Subscript) or ast.unparse(node.value).rpartition(".")[2] not in names:
        return []
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def _without_none(node: ast.expr) -> ast.expr:
    options = [node.left, node.right] if isinstance(node, ast.BinOp) else _parts(node, "Optional", "Union")
    kept = [option for option in options if ast.unparse(option) != "None"]
    return kept[0] if len(kept) == 1 else node


class StateEditor:
    def __init__(self, project: Project, case: Case) -> None:
        self._case, self._pages = case, Pages(project, case.diagnosis.job)
        self._shape = case.row.run.shape.key(case.key) if case.row else None

    def _made(self, page: Page, *splices: Splice) -> Project | None:
        return self._pages.changed([(page, splice) for splice in splices])

    def _field(self, key: str, place: Place | None) -> tuple[Page, ast.AnnAssign] | None:
        if place is None or (page := self._pages.at(place)) is None:
            return None
        fields = (node for node in ast.walk(page.tree) if isinstance(node, ast.AnnAssign))
        return next(
            ((page, f) for f in fields if is_name(f.target, key) and f.annotation.lineno == place.line), None
        )

    def _annotation(self) -> tuple[Page, ast.expr] | None:
        found = self._field(
            self._case.key, self._shape.declaration.place if self._shape else self._case.finding.place
        )
        if found is None or string_in(found[1].annotation):
            return None
        annotation = found[1].annotation
        return found[0], next(iter(_parts(annotation, "Required", "NotRequired")), annotation)

    def use_reducer(self, name: str, custom: str = "") -> Project | None:
        if (found := self._annotation()) is None:
            return None
        page, annotation = found
        entry, splices = REDUCERS[name], []
        reference = f"merge_{self._case.key}" if custom else entry.reference
        if source := f"def {reference}(old, new):\n    return {custom}" if custom else entry.definition(0):
            taken = {getattr(node, "id", None) or getattr(node, "name", None) for node in ast.walk(page.tree)}
            free = unused(reference, {str(name) for name in taken})
            source, reference = source.replace(f"{reference}(", f"{free}("), free
            splices.append(page.lines_before(page.top_statement(page.start(annotation)), f"{source}\n\n"))
        kind, *notes = _parts(annotation, "Annotated") or [annotation]
        if self._shape is None or self._shape.reducer:
            notes = notes[:-1]
        kind_text = f"{page.text(_without_none(kind))} | None" if entry.starts_unset else page.text(kind)
        text = f"Annotated[{', '.join([kind_text, *map(page.text, notes), reference])}]"
        return self._made(page, *splices, page.replace(annotation, text))

    def _annotated(self) -> tuple[Page, ast.expr, ast.AST] | None:
        """The key's whole annotation, and the `Annotated[...]` somewhere in it."""
        if (found := self._annotation()) is None:
            return None
        return next(((*found, node) for node in ast.walk(found[1]) if _parts(node, "Annotated")), None)

    def wrap_reducer(self) -> Project | None:
        if (found := self._annotated()) is None:
            return None
        page, _, inner = found
        reducer = _parts(inner, "Annotated")[-1]
        called = f"({page.text(reducer)})" if isinstance(reducer, ast.Lambda) else page.text(reducer)
        return self._made(page, page.replace(reducer, f"lambda old, new: {called}(old, new)"))

    def expose_reducer(self) -> Project | None:
        if (found := self._annotated()) is None:
            return None
        page, annotation, inner = found
        kind, *notes = _parts(inner, "Annotated")
        reducers = [
            n
            for n in notes
            if not isinstance(n, ast.Constant)
            and not (isinstance(n, ast.Call) and called_name(n)[:1].isupper())
        ]
        reducer = (reducers or notes)[-1]
        before, _, after = page.text(annotation).partition(page.text(inner))
        parts = [
            before + page.text(kind) + after,
            *(page.text(note) for note in notes if note is not reducer),
        ]
        return self._made(
            page,
            page.replace(
                annotation, f"Annotated[{', '.join(parts)}, {string_in(reducer) or page.text(reducer)}]"
            ),
        )

    def copy_in_reducer(self) -> Project | None:
        place = self._shape.reducer_place if self._shape else None
        if place is None or (page := self._pages.at(place)) is None:
            return None
        for node in ast.walk(page.tree):
            if isinstance(node, ast.FunctionDef) and node.lineno == place.line and node.args.args:
                old = node.args.args[0].arg
                return self._made(page, page.first_in(node, f"{old} = deepcopy({old})"))
        return None

    def start_unset(self, unset: bool) -> Project | None:
        if (found := self._annotation()) is None or not (parts := _parts(found[1], "Annotated")):
            return None
        plain = found[0].text(_without_none(parts[0]))
        return self._made(found[0], found[0].replace(parts[0], f"{plain} | None" if unset else plain))

    def default(self) -> str | None:
        """The source of the key's default."""
        found = self._field(self._case.key, self._case.finding.place)
        if found is None or (value := found[1].value) is None:
            return None
        page = found[0]
        if not (isinstance(value, ast.Call) and called_name(value) in ("Field", "field")):
            return page.text(value)
        given = {word.arg: word.value for word in value.keywords}
        if factory := given.get("default_factory"):
            return page.text(factory.body) if isinstance(factory, ast.Lambda) else f"{page.text(factory)}()"
        return next((page.text(part) for part in [*value.args, given.get("default")] if part), None)

    def add_key(self) -> Project | None:
        keys = self._case.row.run.shape.keys if self._case.row else []
        found = next(filter(None, (self._field(k.name, k.declaration.place) for k in reversed(keys))), None)
        if found is None or not is_python_name(self._case.key) or any(k.name == self._case.key for k in keys):
            return None
        page, last = found
        owner = next(n for n in ast.walk(page.tree) if isinstance(n, ast.ClassDef) and last in n.body)
        needs_default = owner.decorator_list or any("BaseModel" in ast.unparse(base) for base in owner.bases)
        return self._made(
            page, page.line_after(last, f"{self._case.key}: Any{' = None' if needs_default else ''}")
        )
