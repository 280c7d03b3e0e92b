"""Write what is not text: equations, pictures, and a marker for whatever is embedded."""

from citevault.evidence import equations
from citevault.sources.formats import writer
from citevault.sources.formats.markup import tree
from citevault.sources.formats.markup.css import Styles
from citevault.sources.formats.markup.tree import Element

SCRIPTS_NOT_RUN = "Its scripts were not run, so text may be missing. Save it from a browser."
_FILLED_BY_SCRIPTS = ("root", "app", "__next", "__nuxt", "content")
_EMBEDDED = {
    "iframe": "embedded page",
    "frame": "embedded page",
    "object": "embedded object",
    "embed": "embedded object",
    "applet": "embedded object",
    "canvas": "drawing",
    "audio": "recording",
    "video": "recording",
}
# These hold what follows them if they are not closed, as they need not be.
_VOID = ("embed", "frame")


def write_equations(root: Element, styles: Styles) -> None:
    for element in list(root.iter()):
        if element.tag == "script" and element.get("type", "").startswith("math/tex"):
            tree.replace(element, element.text or "")
        elif element.tag.rpartition(":")[2] == "math":
            _drop_rendering(element, styles)
            text = equations.from_mathml(element) or element.get("alttext", "")
            tree.replace(element, text)


def _drop_rendering(math: Element, styles: Styles) -> None:
    """A formula is often hidden beside a picture of itself, or a copy that is set in HTML."""
    wrapper = math.getparent()
    if wrapper is None or len(wrapper) > 1 or (wrapper.text or math.tail or "").strip():
        return
    for copy in (wrapper.getprevious(), wrapper.getnext()):
        if copy is not None and (copy.get("aria-hidden") == "true" or copy.tag == "img"):
            tree.replace(copy)
            styles.show(wrapper)


def warnings_of_scripts(root: Element) -> list[str]:
    """Say so if the page shows that scripts would add to its text."""
    scripts = ["".join(script.itertext()) for script in root.iter("script")]
    if not scripts:
        return []
    notices = ("".join(notice.itertext()).lower() for notice in root.iter("noscript"))
    places = (each for each in root.iter("div", "main") if each.get("id") in _FILLED_BY_SCRIPTS)
    needs_them = (
        any("javascript" in notice for notice in notices)
        or any("document.write" in script for script in scripts)
        or not all(map(tree.has_text, places))
    )
    return [SCRIPTS_NOT_RUN] if needs_them else []


def write_others(root: Element) -> list[str]:
    """Returns warnings."""
    warnings = []
    for element in list(root.iter("rt", "rp", "img", "svg", "i", "span", *_EMBEDDED)):
        if element.tag in ("rt", "rp"):
            warnings.append(writer.RUBY_LEFT_OUT)
            tree.replace(element)
        elif element.get("width") in ("0", "1") or element.get("height") in ("0", "1"):
            tree.replace(element)  # a spacer, or a counter of visits
        elif element.tag in _EMBEDDED:
            _mark(element)
        elif element.tag == "svg":
            _write_drawing(element)
        elif element.tag == "img" and tree.is_in_line(element):
            _write_picture_in_line(element)
        elif element.tag == "img" and element.get("alt") != "":  # an empty one marks an ornament
            warnings.append(writer.PICTURES_NOT_READ)
        elif element.get("aria-label") and not tree.has_text(element):
            _as_picture(element, element.get("aria-label"))
    return list(dict.fromkeys(warnings))


def _mark(element: Element) -> None:
    marker = writer.not_read(_EMBEDDED[element.tag])
    if element.tag in _VOID:
        element.text = f"{marker} {element.text or ''}"
    else:
        tree.replace(element, f" {marker} ")


def _write_drawing(svg: Element) -> None:
    """What the labels of a drawing mean depends on where they stand, so they are not read."""
    description = svg.get("aria-label") or svg.findtext("title") or ""
    if any(map(tree.has_text, svg.iter("text", "foreignobject"))):
        tree.replace(svg, f" {writer.not_read('drawing')} {description} ")
    else:
        _as_picture(svg, description)


def _as_picture(element: Element, description: str) -> None:
    tree.replace(element)
    element.tag = "img"
    element.set("alt", description)


def _write_picture_in_line(image: Element) -> None:
    """It stands for a word, a sign or a formula, unless an empty `alt` calls it an ornament."""
    description = image.get("alt")
    if description is None:
        tree.replace(image, writer.not_read("picture"))
    elif not writer.picture(description) or image.get("class") in ("math", "tex", "latex"):
        tree.replace(image, description)
