import json
import re
import subprocess

import pytest

from citevault import CitevaultError
from citevault.llm import templates
from citevault.llm.prompt import schema_of
from citevault.prompts import tasks
from citevault.store import git
from citevault.vault import context_of


def rendered(vault, name="answer", **values):
    template = templates.load(context_of(vault).settings, name)
    task = tasks.task_of(name)
    return template.render(task.shape, **task.values, **values)


def keys_of(schema):
    inner = [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]
    return {*schema.get("properties", ()), *(key for each in inner for key in keys_of(each))}


def test_every_template_shows_a_reply_that_would_be_accepted(vault):
    for name in templates.names():
        if name == "tune" or name.startswith("page_"):
            continue
        text = rendered(vault, name, body_bytes=1536, output_tokens=512)
        [sketch] = re.findall(r'(?m)^\{".*', text)
        first_choices = re.sub(r' \| (?:"\w+"|false)', "", sketch)
        shape = tasks.task_of(name).shape
        shape.model_validate_json(first_choices)
        assert set(re.findall(r'"(\w+)":', sketch)) == keys_of(schema_of(shape, {}))
        assert "examples" not in json.dumps(schema_of(shape, {}))


def test_includes_and_variables_are_filled_in_and_change_the_digest(configured, write):
    plain = configured("").prompts.list("answer").prompts[0].digest
    vault = configured('[prompts]\naudience = "{{ 7*7 }} pupils"\nvariables = { spelling = "UK" }')
    assert rendered(vault).endswith(": {{ 7*7 }} pupils")
    digests = [plain, vault.prompts.list("answer").prompts[0].digest]
    own = '\ufeff{% include "house/style.jinja" %}\r\n{% include "built-in/answer.jinja" %}\r\nEnd.'
    for style in ("Spell as in the {{ spelling }}.", "Use {{ spelling }} words.\n"):
        write({"answer.jinja": own, "house/style.jinja": style}, "vault/prompts")
        digests.append(vault.prompts.list("answer").prompts[0].digest)
    assert rendered(vault).startswith("Use UK words.\nYou answer a question")
    assert rendered(vault).endswith("pupils\nEnd.")
    assert len(set(digests)) == 4


def test_an_include_stays_inside_the_folder(vault, write):
    outside = write({"private.jinja": "Private."}, "vault") / "private.jinja"
    (write({"answer.jinja": "-"}, "vault/prompts") / "link.jinja").symlink_to(outside)
    for name, problem in [
        ("../private.jinja", "cannot include"),
        (str(outside), "cannot include"),
        ("link.jinja", "cannot include"),
        ("built-in/../templates.py", "cannot include"),
        ("answer.jinja", "includes or calls itself"),
    ]:
        write({"answer.jinja": f'{{% include "{name}" %}}'}, "vault/prompts")
        with pytest.raises(CitevaultError, match=problem):
            rendered(vault)


def test_only_the_owner_adopts_and_the_replaced_text_is_kept_and_committed(vault, write, as_agent):
    git.enable(vault.path)
    files = {"answer.jinja": "Mine.", "answer@new.jinja": "New.", "answer@bad.jinja": "{{ x }}"}
    write(files, "vault/prompts")
    agent = as_agent("helper", operator=True).prompts
    for refused, problem in [
        (lambda: agent.adopt("answer", "new"), "Only a person"),
        (lambda: agent.tune("answer", recorded=9), "owner"),
        (lambda: agent.compare("answer", versions=["new"], recorded=9), "owner"),
        (lambda: vault.prompts.adopt("answer", "bad"), "'x' is undefined"),
        (lambda: vault.prompts.adopt("answer", "../answer"), "has no version"),
    ]:
        with pytest.raises(CitevaultError, match=problem):
            refused()
    assert rendered(vault) == "Mine."

    mine = vault.prompts.adopt("answer", "new").replaced
    assert (rendered(vault), vault.prompts.list("answer").prompts[0].version) == ("New.", "new")
    show = ["git", "show", "HEAD:prompts/answer.jinja"]
    assert subprocess.check_output(show, cwd=vault.path) == b"New."
    assert vault.prompts.adopt("answer", "built-in").replaced == "new"
    assert rendered(vault).startswith("You answer")
    vault.prompts.adopt("answer", mine)
    assert rendered(vault) == "Mine."
