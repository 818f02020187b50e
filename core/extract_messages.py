"""`make translations`: finds every message in the source, and brings each .po file up to date with them."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from core.i18n import CATALOGS

PACKAGES = ("core", "storage", "language", "agenda", "geo", "agent", "actions", "proactive", "handlers", "bot")
_ROOT = Path(__file__).parent.parent
_NOTE = "# Translators:"
# What each function's first arguments are. Babel's own extractor skips what it can't read, and this one refuses it.
_FUNCTIONS = {
    "_": ("message",),
    "lazy": ("message",),
    "styled": ("message",),
    "pgettext": ("context", "message"),
    "lazy_pgettext": ("context", "message"),
    "ngettext": ("message", "plural"),
    "nstyled": ("message", "plural"),
    "npgettext": ("context", "message", "plural"),
}


def calls() -> Iterator[tuple[str, ast.Call, dict[str, str], str]]:
    """Yield each call that holds a message: its file, the call, its texts by role, and any note for translators."""
    for path in (each for package in PACKAGES for each in sorted((_ROOT / package).rglob("*.py"))):
        source, file = path.read_text("utf-8"), path.relative_to(_ROOT).as_posix()
        if "core.i18n" not in source and "styled" not in source:
            continue
        lines = source.splitlines()
        found = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
        for call in sorted(found, key=lambda node: (node.lineno, node.col_offset)):
            roles = _FUNCTIONS.get(ast.unparse(call.func), ())
            given = call.args[: len(roles)]
            texts = [each.value for each in given if isinstance(each, ast.Constant) and isinstance(each.value, str)]
            if any(isinstance(each, ast.JoinedStr | ast.BinOp | ast.IfExp) for each in given):
                raise ValueError(f"{file}:{call.lineno}: a message must be one literal, with named placeholders.")
            if roles and len(texts) == len(roles):
                above = lines[call.lineno - 2].strip()
                note = above.removeprefix(_NOTE).strip() if above.startswith(_NOTE) else ""
                yield file, call, dict(zip(roles, texts, strict=True)), note


def template() -> Catalog:
    """Return all the source's messages, untranslated."""
    catalog = Catalog(project="Betimes")
    for file, _, texts, note in calls():
        key = (texts["message"], texts["plural"]) if "plural" in texts else texts["message"]
        catalog.add(key, locations=[(file, 0)], auto_comments=[note] if note else [], context=texts.get("context"))
    return catalog


def update(language: str, messages: Catalog) -> int:
    """Write a language's .po file with today's messages, starting it if need be. Return how many are untranslated."""
    path = CATALOGS / f"{language}.po"
    if path.exists():
        with path.open("rb") as source:
            catalog = read_po(source)
    else:
        catalog = Catalog(language, project="Betimes", header_comment="# What Betimes says in a chat.", fuzzy=False)
    catalog.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as target:
        write_po(target, catalog, width=0, ignore_obsolete=True, include_lineno=False)
    return sum(not all(each.string) if each.pluralizable and each.string else not each.string for each in catalog)


if __name__ == "__main__":
    source_messages = template()
    for code in sys.argv[1:] or sorted(each.stem for each in CATALOGS.glob("*.po")):
        print(f"{code}: {update(code, source_messages)} of {len(source_messages)} messages are untranslated.")
