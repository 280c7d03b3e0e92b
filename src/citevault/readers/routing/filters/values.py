"""Take a question's numbers, people, paths and names, by parameters' kinds and usual names."""

from citevault.readers.routing.filters import english
from citevault.readers.routing.filters.periods import NUMBER, number
from citevault.readers.routing.filters.phrases import INTRODUCERS
from citevault.readers.routing.filters.wording import Word, Wording, stem_of
from citevault.regexes import lazy_regex

_LINES = lazy_regex(
    r"(?ai)\blines? (?P<start>\d{1,9})(?: ?(?:-|–|to|through) ?(?P<end>\d{1,9}))?"
    rf"|\b(?:first|top) (?P<count>{NUMBER}) lines"
)
_PATH_AND_LINES = lazy_regex(r"(.+?):(\d{1,9})(?:-(\d{1,9}))?")
_LIMIT = lazy_regex(
    rf"(?ai)\b(?:last|latest|top|first|(?:most )?recent) ({NUMBER})\b"
    rf"|\b({NUMBER}) (?:most recent|latest|last|newest)\b"
)
_THE_LATEST = lazy_regex(r"(?i)\b(?:last|latest|newest|most recent)(?= (\w+))")
_OFFSET = lazy_regex(r"(?ai)\b(?:offset|skip(?:ping)?|after the first) (\d{1,9})\b")
_PATH = lazy_regex(r".*/.*|.*\.[A-Za-z]\w{0,5}|README|Makefile|Dockerfile|LICENSE")
_REVISION = lazy_regex(
    r"(?=.*\d)[0-9a-f]{7,40}|HEAD(?:[~^]\d*)?|v\d+|v?\d+(?:\.\d+)+(?:-?[a-z]+\.?\d*)?"
)
_LABELLED_REVISION = lazy_regex(r"commit [0-9a-f]{4,40}|tag \S*\d\S*")
_IDENTIFIER = lazy_regex(r"[\w.]*(?:_\w+|[a-z][A-Z]\w*|\(\))|TODO|FIXME")
_DEFINITIONS = ("function", "class", "method", "constant", "variable")
_FOLDERS = ("folder", "directory", "dir")
# The words that come before a person, for each parameter that takes one.
PEOPLE = dict.fromkeys(("author", "creator", "reporter"), ("by", "from", "author")) | {
    "assignee": ("to", "assignee", "for"),
    "owner": ("by", "owner"),
}
_REVISIONS = ("commit", "revision", "from_ref", "to_ref", "release")
_REVISIONS_BY_LINK = {
    **dict.fromkeys(("since", "after", "between", "from", "compare"), ("from_ref",)),
    **dict.fromkeys(("and", "to", "until", "with"), ("to_ref",)),
    **dict.fromkeys(("in", "into"), ("release", "commit", "revision")),
}
_BESIDE_REVISION = ("the", "commit", "tag", "release", "version", "commits", "tags", "releases")
# It takes the person in "Dana's last commit", for an operation that gives only one thing.
_LATEST_BY = "latest_by"
# After any other preposition a name is no title: "movies by Kubrick", "containers on staging".
_OTHER_ROLES = frozenset(
    "by with for from in on at to under before after since until between than like".split()  # noqa: SIM905
)
_JOINTS = (",", "and", "or", "&")


def take_numbers(wording: Wording) -> None:
    parameters = wording.operation.parameters
    if "start_line" in parameters:
        for lines, start, end in wording.find(_LINES):
            last = number(lines["end"] or lines["count"] or lines["start"])
            _assign_lines(wording, int(lines["start"] or 1), last, start, end)
    for name, pattern in (("offset", _OFFSET), ("limit", _LIMIT)):
        for count, start, end in wording.find(pattern):
            # What can be limited to a period lists its newest first.
            if "since" not in parameters or not count[0].lower().startswith("first"):
                value = number(count[count.lastindex or 0])
                wording.assign({wording.free_parameter("integer", name): value}, start, end)
    for latest, start, end in wording.find(_THE_LATEST):
        is_one_row = f"{latest[1].lower()}s" in wording.operation.description.lower()
        if is_one_row and (limit := wording.free_parameter("integer", "limit")):
            wording.assign({limit: 1}, start, end)


def take_texts(wording: Wording) -> None:
    """Give each quotation, path and name to the parameter that its form or its place shows."""
    position = 0
    previous = None
    while position < len(wording.words):
        end = _end_of_value(wording, position)
        if end > position:
            previous = _take_text(wording, position, end, previous)
        elif wording.at(position).lower not in (*_JOINTS, "the"):
            previous = None
        position = max(end, position + 1)


def _end_of_value(wording: Wording, start: int) -> int:
    """Find the end of the value that begins at a word. It is `start` if none does."""
    word = wording.at(start)
    if not word.is_free or not word.is_content:
        return start
    has_form = any(form.fullmatch(word.text) for form in (_PATH, _IDENTIFIER, _REVISION))
    if word.quoted or (has_form and not (word.in_name and wording.at(start + 1).in_name)):
        return start + 1
    end = start
    while wording.is_unknown(wording.at(end)) and not wording.at(end).quoted:
        if wording.at(end).in_name != word.in_name or wording.at(end).lower in _FOLDERS:
            break
        if end > start and (_PATH.fullmatch(wording.at(end).text) or _is_state(wording.at(end))):
            break
        end += 1
    is_label = wording.at(start + 1).lower in _FOLDERS and word.stem not in wording.known
    if end == start and (is_label or wording.at(start - 1).lower in INTRODUCERS):
        return start + 1 if word.stem not in wording.known else start
    return end


def _is_state(word: Word) -> bool:
    return not word.in_name and english.describes(word.lower)


def _take_text(wording: Wording, start: int, end: int, previous: str | None) -> str | None:
    """Assign one value, if some parameter is meant. Returns that parameter."""
    first = wording.at(start)
    value = first.text
    if end > start + 1:
        value = wording.question[first.start : wording.at(end - 1).end]
    with_lines = _PATH_AND_LINES.fullmatch(value)
    if with_lines and "start_line" in wording.operation.parameters:
        value = with_lines[1]
        _assign_lines(wording, int(with_lines[2]), int(with_lines[3] or with_lines[2]), start, end)
    older, _, newer = value.partition("..")
    if newer and "from_ref" in wording.operation.parameters and _REVISION.fullmatch(older):
        wording.assign({"from_ref": older, "to_ref": newer}, start, end)
        return None

    if previous in wording.operation.several and wording.at(start - 1).lower in (*_JOINTS, "the"):
        name = previous
    else:
        name = (
            _person(wording, start, end)
            or _by_label(wording, start, end)
            or _by_form(wording, start, value)
            or _by_place(wording, start, end)
        )
    if not name:
        return None
    if not first.quoted:
        value = value.removesuffix("()")
        if name in (*PEOPLE, _LATEST_BY):
            value = value.removesuffix("'s")
    if not wording.assign({name: value}, start, end):
        return None
    for word in wording.words[end:]:
        if name in PEOPLE and word.lower in ("his", "her"):  # that same person
            word.taken = True
    labels = _BESIDE_REVISION if name in _REVISIONS else _FOLDERS
    for neighbour in (wording.at(start - 1), wording.at(end)):
        if neighbour.lower in (*INTRODUCERS, *labels) or neighbour.stem == stem_of(name):
            neighbour.taken = True
    return name


def _assign_lines(wording: Wording, first: int, last: int, start: int, end: int) -> None:
    names = [wording.free_parameter("integer", name) for name in ("start_line", "end_line")]
    wording.assign({names[0]: first, names[1]: last}, start, end)


def _person(wording: Wording, start: int, end: int) -> str | None:
    word = wording.at(start)
    before = wording.at(start - 1).lower
    if (_PATH.fullmatch(word.text) and "@" not in word.text) or word.text[:1].isdecimal():
        return None
    if _REVISION.fullmatch(word.text) or (end > start + 1 and not word.in_name):
        return None
    # In "what did Dana change" the person comes before a verb, and "who has worked" names none.
    acts = before in ("did", "has") and wording.at(start - 2).lower != "who"
    if not word.in_name and not word.quoted and not wording.at(end).is_content:
        acts = acts and wording.at(end).lower in ("do", "been")
    if _is_state(word):
        acts = False
    owns = wording.at(end - 1).lower.endswith("'s")
    owns_latest = owns and wording.at(end).lower in (*english.RECENT, "most")
    if owns_latest and wording.free_parameter("text", _LATEST_BY):
        return _LATEST_BY
    for name, links in PEOPLE.items():
        is_maker = "from" in links and (acts or owns)
        if (before in links or is_maker) and wording.free_parameter("text", name):
            return name
    return None


def _by_label(wording: Wording, start: int, end: int) -> str | None:
    """Find the parameter that is named beside a value, as in "the Anime library"."""
    word = wording.at(start)
    is_marked = word.quoted or word.in_name
    if wording.at(end).lower in _FOLDERS:
        return wording.free_parameter("path")
    if not is_marked and (english.describes(word.lower) and word.lower.endswith(("est", "ed"))):
        return None
    before = start - 2 if wording.at(start - 1).lower in INTRODUCERS else start - 1
    labels = [] if english.is_plural(wording.at(end).lower) else [wording.at(end).stem]
    if is_marked or before < start - 1:
        labels.append(wording.at(before).stem)
    for name in wording.operation.parameters:
        if stem_of(name) in labels and name not in _REVISIONS:
            return wording.free_parameter("text", name)
    return None


def _by_form(wording: Wording, start: int, value: str) -> str | None:
    word = wording.at(start)
    text = _main_text(wording)
    if revision := _revision(wording, start, value):
        return revision
    is_required = text and wording.operation.parameters[text].required
    is_sought = word.quoted and is_required and wording.at(start - 1).lower not in ("in", "under")
    if _PATH.fullmatch(value) and not is_sought and (path := wording.free_parameter("path")):
        return path
    if wording.at(start - 1).lower in ("in", "under") and wording.at(start - 2).lower == "files":
        return wording.free_parameter("path")
    if wording.at(start - 1).lower in ("by", "from", "on"):
        return None
    if word.quoted or _IDENTIFIER.fullmatch(value):
        return text or (wording.free_parameter("path") if word.quoted else None)
    return None


def _revision(wording: Wording, start: int, value: str) -> str | None:
    """Find the parameter for a revision by the word before it: "since v1.2", "in release v1.1"."""
    links = [word for word in wording.opening(start) if word not in _BESIDE_REVISION]
    link = links[-1] if links else ""
    if link == "before" or (link == "and" and "from_ref" not in wording.arguments):
        return None
    is_end = link == "between" or (link == "and" and "between" in wording.opening(start))
    is_labelled = _LABELLED_REVISION.fullmatch(f"{wording.at(start - 1).lower} {value}")
    if not (_REVISION.fullmatch(value) or is_labelled or (is_end and value.islower())):
        return None
    return wording.free_parameter("text", *_REVISIONS_BY_LINK.get(link, ("commit", "revision")))


def _by_place(wording: Wording, start: int, end: int) -> str | None:
    """Find the text parameter for a name that stands where the thing asked about would."""
    name = _main_text(wording)
    word = wording.at(start)
    opening = wording.opening(start)
    links = [each for each in opening if each not in english.DETERMINERS]
    link = links[-1] if links else ""
    searches = link in ("for", "of") and {"search", "grep", "look", "uses"} & set(opening)
    if not name or link in INTRODUCERS or searches:
        return name
    if wording.operation.parameters[name].required:
        # Without it there is no read, so a lone name out of code is worth trying.
        unknown = [each for each in wording.words if wording.is_unknown(each)]
        neighbours = {wording.at(start - 1).lower, wording.at(end).lower}
        is_code = word.text.isupper() or not neighbours.isdisjoint(_DEFINITIONS)
        return name if unknown == [word] and is_code else None
    if name not in ("name", "title") and name != wording.operation.subject:
        return None
    # Before a plural it tells a sort of thing: "horror movies", "Pixar films".
    following = wording.at(end)
    if link[:1].isdecimal():  # a unit, as in "2 GB"
        return None
    if link in _OTHER_ROLES or (following.is_content and english.is_plural(following.lower)):
        return None
    if word.in_name:
        is_object = english.describes(link)  # "starring Bogart", "due Friday"
        return None if is_object or wording.at(end - 1).lower.endswith("'s") else name
    if english.describes(word.lower) or word.text[:1].isdecimal() or "any" in opening:
        return None
    is_subject = len(links) == 1 and link in english.AUXILIARIES
    is_had = links[-2:] in (["we", "have"], ["i", "have"], ["we", "got"])
    is_one = opening[-1:] in (["the"], ["my"]) and following.stem in wording.own_name
    is_alone = not opening and word.text.istitle() and following.lower in ("on", "in", "and")
    if opening[-2:] == ["status", "of"] or is_alone or is_subject or is_had or is_one:
        return None if english.is_plural(wording.at(end - 1).lower) and is_had else name
    return None


def _main_text(wording: Wording) -> str | None:
    """The operation's first text parameter that is for no person or revision, if it is free."""
    for name, parameter in wording.operation.parameters.items():
        if parameter.kind == "text" and name not in (*PEOPLE, *_REVISIONS, _LATEST_BY):
            return wording.free_parameter("text", name)
    return None
