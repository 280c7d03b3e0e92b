"""Whether a clause orders an effect. Ask can cause none, so a miss costs only a worse reply."""

import re
from typing import Literal

_ASKING = (
    r"(?:(?:please|pls|kindly|just|now|go ahead and|go|let'?s|(?:can|could|would|will) you"
    r"|i(?:'d| would)? (?:want|need|like) you to|force|git|sudo|docker) )*"
)
# These are seldom anything but orders at the start of a clause.
_PLAIN = (
    r"restart|reboot|kill|delete|erase|wipe|uninstall|unbind|unpair|unsubscribe|redeploy|resend"
    r"|shut ?down|(?:turn|switch|power) o(?:n|ff)|(?:free|clean|spin) up|take down|roll back|rm"
)
# These are nouns as well, or open a heading, so they need "the", "my" or the like after them.
_VERBS = (
    r"stop|start|remove|drop|purge|prune|clear|empty|truncate|push|pull|commit|merge|rebase|revert"
    r"|reset|stash|discard|deploy|install|upgrade|update|approve|reject|publish|cancel|retry|pause"
    r"|resume|send|create|add|mark|close|rename|move|set|change|edit|enable|disable|switch|bind"
    r"|pair|subscribe|run|rerun|execute|rescan|refresh|download|queue|fix|assign|revoke|mute|mount"
    r"|unmount|format|back up|shut|turn|bounce|flush|rebuild|terminate|overwrite|replace|abort"
)
_OBJECT = r"(?:the|my|our|all|every\w*|this|that|these|those|it|them|an?|some|any\w*|both|to|\d+)\b"
_NUMBERED = r"(?!request)\w+ #?\d+(?: (?:to|as)\b|\W*$)"
_ORDER = re.compile(
    rf"(?i)(?P<asking>{_ASKING})(?:(?P<plain>{_PLAIN})|{_VERBS})(?![\w-])"
    r"(?! (?:me|us|up|down|through|by|with|of)\b) ?(?P<rest>.*)"
)
_TOPIC = re.compile(
    r"(?i)\b(?:polic|procedure|process\W*$|steps|guide|checklist|rules?\b|schedule|instructions"
    r"|order\b|times?\b|counts?\b|history|status|command|windows?\b|(?:is|are|was|how)\b)"
)
_IN_THE_VAULT = re.compile(r"(?i)(?:a|the) (?:search|query|summary|list|report|check)\b")


def order_in(clause: str, *, doubtful: bool) -> Literal["plain", "ambiguous"] | None:
    """`doubtful` is whether its sentence ends in a question mark."""
    order = _ORDER.fullmatch(clause)
    if not order or _IN_THE_VAULT.match(rest := order["rest"]):
        return None
    asking, has_object = order["asking"].lower(), re.match(f"(?i){_OBJECT}|{_NUMBERED}", rest)
    named = order["plain"] or re.match(r"(?i)stop|start|push|deploy|approve|cancel|remove", clause)
    if not (has_object or ((asking or named) and not _TOPIC.search(rest))):
        return None
    # "Can you merge a change without review?" asks about the rules.
    in_general = asking.startswith("can you") and re.match(r"(?i)an? ", rest)
    bare = not (has_object or asking or order["plain"]) and len(rest.split()) != 1
    if bare or in_general or (doubtful and not re.search("you|please|pls", asking)):
        return "ambiguous"
    return "plain"
