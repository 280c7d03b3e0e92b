"""Write an equation on one line, such as `(a+b)/2`, `x^2` or `√(x)`.

`from_omml` reads the equations of Word and PowerPoint, and `from_mathml` those of OpenDocument,
web pages and Markdown. Both take an lxml element, and go by its tags' local names.
"""

import re
from typing import Any, TypeAlias

Element: TypeAlias = Any

# What needs no brackets round it: a number, a run of letters, or a single sign.
_SIMPLE = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_]+|.")
# Stands after a fraction or an index until what follows is known: x^2 and y must not give x^2y.
_GAP = "\0"
_NEEDED_GAP = re.compile(r"(?<=[\w)])\0+(?=[\w(√∑∏∫])")
_COMBINING = {
    **dict.fromkeys("^ˆ", "\u0302"),
    **dict.fromkeys("~˜", "\u0303"),
    **dict.fromkeys("¯‾ˉ", "\u0305"),
    "˙": "\u0307",
    "¨": "\u0308",
    "→": "\u20d7",
}
_BRACES = set("⏞⏟︷︸⎴⎵")
_INVISIBLE_OPERATORS = str.maketrans({"\u2061": " ", "\u2062": "", "\u2063": ",", "\u2064": " "})


def from_omml(equation: Element) -> str:
    """Write an `m:oMath` or `m:oMathPara` element, or any element that holds one."""
    return _finished(_omml(equation))


def from_mathml(equation: Element) -> str:
    """Write a `math` element, whether it was parsed as XML or as HTML."""
    return _finished(_mathml(equation))


def _omml(element: Element | None) -> str:
    if element is None:
        return ""

    def part(name: str) -> str:
        return _omml(element.find(f"{{*}}{name}"))

    def parts(name: str) -> list[str]:
        return [_omml(child) for child in element.iterfind(f"{{*}}{name}")]

    match _name(element):
        case "t":
            return str(element.text or "").translate(_INVISIBLE_OPERATORS)
        case "r" if not _is_current(element):
            return ""
        case "del" | "moveFrom":
            return ""
        case "f" if _setting(element, "type", "bar") == "noBar":
            return f"{part('num')}¦{part('den')}"
        case "f":
            return _fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return _indexed(part("e"), below=part("sub"), above=part("sup"))
        case "sPre":
            return _indexed("", below=part("sub"), above=part("sup")) + part("e")
        case "limLow" | "limUpp" if element.find("{*}e/{*}groupChr") is not None:
            return _braced(part("e"), label=part("lim"))
        case "limLow":
            return _indexed(part("e"), below=part("lim"))
        case "limUpp":
            return _indexed(part("e"), above=part("lim"))
        case "rad":
            return _root(part("e"), degree=part("deg"))
        case "nary":
            sign = _setting(element, "chr", "∫")
            return f"{_indexed(sign, below=part('sub'), above=part('sup'))} {part('e')}"
        case "d":
            inside = _setting(element, "sepChr", "|").join(parts("e"))
            return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
        case "func":
            argument = part("e")
            if not _is_bracketed(argument):
                argument = f"({argument})"
            return _GAP + part("fName").removesuffix(" ") + argument
        case "acc":
            return _accented(part("e"), _setting(element, "chr", "\u0302"))
        case "bar":
            is_above = _setting(element, "pos", "bot") == "top"
            return _accented(part("e"), "\u0305" if is_above else "\u0332")
        case "m":
            return "; ".join(parts("mr"))
        case "mr":
            return ", ".join(parts("e"))
        case "eqArr":
            return "; ".join(parts("e")).replace("&", "")  # which only aligns the lines
        case "oMathPara":
            return "; ".join(parts("oMath"))
        case "phant" if _setting(element, "show", "1") in ("0", "off", "false"):
            return ""
    return "".join(map(_omml, element))


def _setting(element: Element, name: str, default: str) -> str:
    found = element.find(f"{{*}}{_name(element)}Pr/{{*}}{name}")
    return default if found is None else str(next(iter(found.attrib.values()), default))


def _is_current(run: Element) -> bool:
    for setting in run.iterfind("{*}rPr/*"):
        is_on = next(iter(setting.attrib.values()), "1") not in ("0", "off", "false")
        if is_on and _name(setting) in ("strike", "dstrike", "vanish"):
            return False
    return True


def _mathml(element: Element) -> str:
    name = _name(element)
    if name in ("", "annotation", "annotation-xml", "mphantom", "none", "mprescripts"):
        return ""
    if name in ("mi", "mn", "mo", "ms", "mtext"):
        text = "".join(element.itertext()).translate(_INVISIBLE_OPERATORS)
        if name == "mtext" or not text.strip():
            return text
        text = text.strip()
        return f"{_GAP}{text}{_GAP}" if len(text) > 1 and text.isalpha() else text
    children = [child for child in element if _name(child)]
    parts = [_mathml(child) for child in children]
    match name, parts:
        case "mfrac", [above, below] if re.fullmatch(r"0[a-z]*", element.get("linethickness", "")):
            return f"{above}¦{below}"
        case "mfrac", [above, below]:
            return _fraction(above, below)
        case "mover" | "munder", [base, brace] if brace in _BRACES:
            return base
        case "mover" | "munder", [base, label] if _has_brace(children[0]):
            return _braced(base, label=label)
        case "mover", [base, accent] if accent in _COMBINING or _is_combining(accent):
            return _accented(base, accent)
        case "msup" | "mover", [base, above]:
            return _indexed(base, above=above)
        case "msub" | "munder", [base, below]:
            return _indexed(base, below=below)
        case "msubsup" | "munderover", [base, below, above]:
            return _indexed(base, below=below, above=above)
        case "mmultiscripts", [base, *indices]:
            names = [_name(child) for child in children[1:]]
            at = names.index("mprescripts") if "mprescripts" in names else len(names)
            before, after = indices[at + 1 :], indices[:at]
            start = _indexed("", below="".join(before[::2]), above="".join(before[1::2]))
            return start + _indexed(base, below="".join(after[::2]), above="".join(after[1::2]))
        case "msqrt", _:
            return _root("".join(parts), degree="")
        case "mroot", [base, degree]:
            return _root(base, degree=degree)
        case "mfenced", _:
            inside = element.get("separators", ",")[:1].join(parts)
            return f"{element.get('open', '(')}{inside}{element.get('close', ')')}"
        case "mtable", _:
            return "; ".join(parts)
        case "mtr" | "mlabeledtr", _:
            return ", ".join(filter(None, parts))
        case "semantics" | "maction", [shown, *_]:
            return shown
        case "mspace", _:
            return " "
        case "apply", _:  # content markup, which names its operators by their tags
            return "[not read: equation]"
    return "".join([(element.text or "").strip(), *parts])


def _name(element: Element) -> str:
    """Return the tag without its namespace or prefix, or "" for a comment."""
    tag = element.tag
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""


def _fraction(above: str, below: str) -> str:
    return f"{_GAP}{_grouped(above)}/{_grouped(below)}{_GAP}"


def _indexed(base: str, *, below: str = "", above: str = "") -> str:
    text = _grouped(base) if "/" in base else base.rstrip(_GAP)
    if below.strip():
        text += f"_{_grouped(below)}"
    if above.strip() and not above.strip("′″‴'°"):
        text += above
    elif above.strip():
        text += f"^{_grouped(above)}"
    return text + _GAP


def _has_brace(element: Element) -> bool:
    while _name(element) == "mrow" and len(element) == 1:
        element = element[0]
    is_stacked = _name(element) in ("mover", "munder") and len(element) == 2
    return is_stacked and "".join(element[1].itertext()).strip() in _BRACES


def _braced(base: str, *, label: str) -> str:
    """The label of a brace is a remark, and must not be read as an exponent or an index."""
    return f"{_grouped(base)} [{_finished(label)}]"


def _root(base: str, *, degree: str) -> str:
    if degree.strip():
        return f"({_finished(base)})^(1/{_grouped(degree)})"
    return f"√({_finished(base)})"


def _accented(base: str, accent: str) -> str:
    return _grouped(base) + _COMBINING.get(accent, accent)


def _is_combining(text: str) -> bool:
    return re.fullmatch("[\u0300-\u036f\u20d0-\u20ef]", text) is not None


def _grouped(text: str) -> str:
    text = _finished(text)
    return text if _SIMPLE.fullmatch(text) or _is_bracketed(text) else f"({text})"


def _is_bracketed(text: str) -> bool:
    """Whether one pair of brackets encloses it all, which is not so in `(a)+(b)`."""
    depth = 0
    for at, character in enumerate(text):
        depth += (character in "([") - (character in ")]")
        if depth == 0:
            return 0 < at == len(text) - 1
    return False


def _finished(text: str) -> str:
    return " ".join(_NEEDED_GAP.sub(" ", text).replace(_GAP, "").replace("\u200b", "").split())
