"""Every page must work in Chromium 79, which is what a television of 2021 has."""

import re
from pathlib import Path

import pytest

import tableref

PACKAGE = Path(tableref.__file__).parent
NEWER_SCRIPT = {
    "optional chaining (80)": r"\?\.(?!\d)",
    "?? (80)": r"\?\?",
    "logical assignment (85)": r"(\|\||&&)=",
    "private members (84)": r"#[A-Za-z_]",
    "static blocks (94)": r"\bstatic\s*\{",
    "top-level await (89)": r"(?m)^((export )?(const|let) (?:(?!=>|\bfunction\b).)*)?\bawait\b",
    "newer methods": r"\.(at|replaceAll|replaceChildren|findLast|findLastIndex|toReversed|toSorted|toSpliced|with"
    r"|showPicker|showPopover|checkVisibility|roundRect|randomUUID)\(",
    "newer globals": r"\b(structuredClone|reportError|WeakRef|Object\.(hasOwn|groupBy)|Map\.groupBy|Array\.fromAsync"
    r"|Promise\.(any|withResolvers)|AbortSignal\.(timeout|any)|Intl\.Segmenter)\b",
}
NEWER_STYLE = {
    "newer selectors": r":(is|where|has|modal|user-invalid)\b|:not\([^)]*[, ][^)]*\)|&",
    "newer colours": r"\b(color-mix|oklch|oklab|lch|lab|hwb|light-dark)\(",
    "newer units": r"\d([dsl]v[hw]|cq[whib]|cqmin|cqmax|r?lh)\b",
    "newer properties": r"(?<![\w-])(inset(-[a-z-]+)?|aspect-ratio|container(-type)?|translate|rotate|scale"
    r"|(margin|padding|border)-(inline|block))\s*:",
    "newer rules": r"@(container|layer|property|scope|starting-style)\b|\bsubgrid\b|@media[^{]*[<>]",
}
SCRIPT_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[`{}]"""
    r"""|(?<=[(,=:!&|?])\s*/(?![/*])(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\n])+/""",
    re.DOTALL,
)
TEMPLATE_TEXT = re.compile(r"(?:\\.|\$(?!\{)|[^`$\\])*(`|\$\{)", re.DOTALL)
GUARDED_STYLE = re.compile(r"/\*.*?\*/|\"[^\"\n]*\"|@supports[^{]*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}", re.DOTALL)


def blanked(text):
    return re.sub(r"[^\n]", " ", text)


def code_of(script):
    """Without comments, strings, patterns and the text of templates, and with every line in its place."""
    code, at, braces = "", 0, []
    while token := SCRIPT_TOKEN.search(script, at):
        code += script[at : token.start()] + (token[0] if token[0] in "{}" else blanked(token[0]))
        at = token.end()
        if token[0] == "{":
            braces.append("block")
        elif token[0] == "`" or (token[0] == "}" and braces.pop() == "template"):
            text = TEMPLATE_TEXT.match(script, at)
            code, at = code + blanked(text[0]), text.end()
            braces += ["template"] * (text[1] == "${")
    return code + script[at:]


def too_new(text, suffix):
    """A style inside `@supports` may be as new as it likes."""
    if suffix == ".js":
        code, features = code_of(text), NEWER_SCRIPT
    else:
        code, features = GUARDED_STYLE.sub(lambda found: blanked(found[0]), text), NEWER_STYLE
    found = ((name, match) for name, pattern in features.items() for match in re.finditer(pattern, code))
    return [f"line {code.count(chr(10), 0, match.start()) + 1}: {match[0]} is one of {name}" for name, match in found]


@pytest.mark.parametrize(
    "path", sorted([*PACKAGE.rglob("*.js"), *PACKAGE.rglob("*.css")]), ids=lambda path: str(path.relative_to(PACKAGE))
)
def test_a_page_uses_nothing_that_a_five_year_old_television_lacks(path):
    assert too_new(path.read_text("utf-8"), path.suffix) == []


@pytest.mark.parametrize(
    ("suffix", "text", "count"),
    [
        (".js", "const a = `${b ? `${c?.d}` : 1} ??`;", 1),
        (".js", 'x.replace(/["#a]/g, "??"); // a?.b\nconst y = z ?.5 : 1;', 0),
        (".js", "const a = await b;\nconst c = async () => await d;\nlist.at(-1);", 2),
        (".css", ".a:has(b) { inset: 0; box-shadow: inset 0 0 red; }", 2),
        (".css", "@supports (height: 1dvh) { @media (min-width: 1px) { a { height: 1dvh; } } } b { top: 1cqh; }", 1),
    ],
)
def test_newer_features_are_found_in_code_and_not_in_text(suffix, text, count):
    assert len(too_new(text, suffix)) == count
