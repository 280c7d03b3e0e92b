"""Recognise a command such as "restart it". `ask` runs none, so a miss only worsens the reply."""

import re
from typing import Literal

_ASKING = (
    r"(?:(?:please|pls|kindly|just|now|go ahead and|go|let'?s|(?:can|could|would|will) you"
    r"|i(?:'d| would)? (?:want|need|like) you to|force|git|sudo|docker) )*"
)
# These are seldom anything but commands at the start of a clause.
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
# Some of those are usually verbs even with a bare name after them, as in "stop nginx".
_LIKELY_VERBS = re.compile(r"(?i)stop|start|push|deploy|approve|cancel|remove")
_OBJECT = r"(?:the|my|our|all|every\w*|this|that|these|those|it|them|an?|some|any\w*|both|to|\d+)\b"
_NUMBERED = r"(?!request)\w+ #?\d+(?: (?:to|as)\b|\W*$)"
_COMMAND = re.compile(
    rf"(?i)(?P<asking>{_ASKING})(?:(?P<plain>{_PLAIN})|{_VERBS})(?![\w-])"
    r"(?! (?:me|us|up|down|through|by|with|of)\b) ?(?P<rest>.*)"
)
_TOPIC = re.compile(
    r"(?i)\b(?:polic|procedure|process\W*$|steps|guide|checklist|rules?\b|schedule|instructions"
    r"|order\b|times?\b|counts?\b|history|status|command|windows?\b|(?:is|are|was|how)\b)"
)
_IN_THE_VAULT = re.compile(r"(?i)(?:a|the) (?:search|query|summary|list|report|check)\b")


def command_in(clause: str, *, question_mark: bool) -> Literal["plain", "ambiguous"] | None:
    """Tell whether a clause is plainly a command, might be one, or is none.

    `question_mark` is whether its sentence ends in one.
    """
    command = _COMMAND.fullmatch(clause)
    if not command or _IN_THE_VAULT.match(command["rest"]):
        return None
    rest = command["rest"]
    asking = command["asking"].lower()
    has_object = re.match(f"(?i){_OBJECT}|{_NUMBERED}", rest)
    likely_verb = command["plain"] or _LIKELY_VERBS.match(clause)
    if not has_object and (_TOPIC.search(rest) or not (asking or likely_verb)):
        return None
    # "Can you merge a change without review?" asks about the rules.
    in_general = asking.startswith("can you") and re.match(r"(?i)an? ", rest)
    may_be_heading = not (has_object or asking or command["plain"]) and len(rest.split()) != 1
    only_wonders = question_mark and not re.search("you|please|pls", asking)
    return "ambiguous" if may_be_heading or in_general or only_wonders else "plain"
