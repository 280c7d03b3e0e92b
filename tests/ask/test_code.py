import pytest
from kitchen import claim, publish, swap

FILES = {
    "limits.py": "DEFAULT_MAX_RESTARTS = 12\n",
    "pump.py": """from limits import DEFAULT_MAX_RESTARTS


class Pump:
    @overload
    def drain(self, litres: int) -> int: ...

    @overload
    def drain(self, litres: None) -> None: ...

    def drain(self, litres):
        return self.valve.release(litres)

    def run(self):
        # DEFAULT_MAX_RESTARTS is only named here.
        if self.stalled:
            self.retry(DEFAULT_MAX_RESTARTS)
""",
}
ASSIGNMENT = "DEFAULT_MAX_RESTARTS = 12"
USE = "self.retry(DEFAULT_MAX_RESTARTS)"


@pytest.fixture(params=["added", "reader"])
def cited(request, reading, write):
    """Ask about the files, and give the answer's citations."""
    folder = write(FILES, "app")
    deep = request.param == "reader"
    vault = reading('[readers.app]\ntype = "project"\npath = "../app"\n' if deep else "")
    if not deep:
        vault.add(folder, embed=False)

    def ask(question):
        answer = vault.ask(question, deep=deep)
        assert answer.status == "answered"
        return [citation for each in answer.claims for citation in each.citations]

    return ask


@pytest.mark.parametrize(
    ("question", "quotes"),
    [
        ("Where is DEFAULT_MAX_RESTARTS set?", [ASSIGNMENT]),
        ("Where is the restart limit set?", [ASSIGNMENT]),
        ("What reads the DEFAULT_MAX_RESTARTS limit?", [USE]),
        ("Where is the restart limit set, and what uses it?", [ASSIGNMENT, USE]),
    ],
)
def test_an_assignment_is_found_by_its_name_or_a_description(cited, question, quotes):
    assert [citation.quote.strip() for citation in cited(question)] == quotes


def test_a_use_comes_with_what_encloses_it(cited):
    [use] = cited("What uses DEFAULT_MAX_RESTARTS?")

    assert use.quote.strip() == USE
    assert use.context[-3:] == ["class Pump:", "def run(self):", "if self.stalled:"]


def test_a_question_on_a_method_gets_its_body_and_no_stub(cited):
    [body] = cited("What does Pump.drain do?")

    assert (body.start_line, body.end_line) == (11, 12)


def test_a_method_with_a_common_name_is_found_however_many_files_use_it(reading, write):
    users = {f"job_{number}.py": f"open('log{number}')\n" for number in range(210)}
    write(users | {"valve.py": "class Valve:\n    def open(self):\n        turn(90)\n"}, "app")
    vault = reading('[readers.app]\ntype = "project"\npath = "../app"\n')

    assert "turn(90)" in vault.ask("What does Valve.open do?", deep=True).claims[0].text


def test_an_exact_search_lists_the_assignment_first(reading, write):
    write({"a.py": "def go():\n    return LIMIT\n", "z.py": "LIMIT = 3\n"}, "app")
    vault = reading('[readers.app]\ntype = "project"\npath = "../app"\n')

    found = vault.operations.run("app.project_search", {"text": "LIMIT"})

    assert [each.text for each in found.claims] == [
        "file: z.py; line: 1; text: LIMIT = 3",
        "file: a.py; line: 2; text: return LIMIT; in: def go()",
    ]


def test_a_claim_on_an_else_turns_stale_only_when_its_condition_changes(offline, write):
    steps = "".join(f"        step_{number}(valve, gauge)\n" for number in range(40))
    code = f"def go():\n    if dry:\n{steps}    else:\n        rate = 2\n"
    folder = write({"pump.py": code})
    offline.add(folder)
    publish(offline, "Rate", claim("rate = 2", "notes/pump.py"))

    swap(folder / "pump.py", "step_3(", "other(")
    assert offline.check().findings == []
    swap(folder / "pump.py", "if dry", "if wet")
    assert [finding.claim for finding in offline.check().findings] == ["rate = 2"]


@pytest.fixture
def ask_project(reading, write):
    def ask(files, question):
        write(files, "app")
        vault = reading('[readers.app]\ntype = "project"\npath = "../app"\n')
        return vault.ask(question, deep=True)

    return ask


def quotes_of(answer):
    return [citation.quote.strip() for each in answer.claims for citation in each.citations]


def test_a_name_in_a_string_leads_to_the_line_that_reads_it(ask_project):
    files = {
        "environment.py": 'def environment():\n    """Read variables such as PUMP_DEBUG."""\n',
        "main.py": 'def main():\n    start()\n    if os.getenv("PUMP_DEBUG"):\n        trace()\n',
    }

    answer = ask_project(files, "Where is the PUMP_DEBUG environment variable read?")

    assert answer.status == "answered"
    assert quotes_of(answer) == ['if os.getenv("PUMP_DEBUG"):\n        trace()']


@pytest.mark.parametrize("name", ["`drain_tank`", "drain_tank.py"])
def test_a_module_gives_its_docstring_and_main_definition(ask_project, name):
    main = "def drain(tank):\n    _open(tank)"
    text = f'"""Empty a tank."""\n\n\ndef _open(tank):\n    pass\n\n\n{main}\n'

    answer = ask_project({"drain_tank.py": text}, f"What does {name} do?")

    assert quotes_of(answer) == ['"""Empty a tank."""', main]


def test_code_that_only_comes_close_is_a_partial_answer_and_says_so_first(ask_project):
    answer = ask_project(FILES, "What stops the pump from freezing in winter?")

    assert answer.status == "partial"
    assert answer.text.startswith("These are the closest definitions.")


def test_a_question_on_a_name_gets_the_callers_helpers_or_handlers_that_it_means(reading, write):
    others = {f"a{number}.py": f"def job_{number}(door):\n    door.open()\n" for number in range(9)}
    files = others | {
        "valve.py": (
            "def open(pipe):\n    _check(pipe)\n\n\n"
            + "".join(f"def spare_{number}():\n    pass\n\n\n" for number in range(9))
            + "def _check(pipe):\n    if pipe.frozen:\n        raise PipeBurst()\n"
        ),
        "water.py": (
            "def water(pipe):\n    try:\n        valve.open(pipe)\n"
            "    except PipeBurst:\n        mop_up(pipe)\n"
        ),
        "mop.py": "def mop_up(pipe):\n    wipe()\n",
    }
    write(files, "app")
    vault = reading('[readers.app]\ntype = "project"\npath = "../app"\n')

    for question, position, line in [
        ("Who calls valve.open?", 0, "valve.open(pipe)"),
        ("Where is PipeBurst raised?", 0, "raise PipeBurst()"),
        ("Where is PipeBurst caught?", 0, "except PipeBurst:"),
        ("When is mop_up called?", 0, "except PipeBurst:"),
        ("What does valve.open do when it is frozen?", 1, "if pipe.frozen:"),
    ]:
        assert line in quotes_of(vault.ask(question, deep=True))[position], question


def test_a_name_is_answered_only_by_the_kind_of_lines_that_were_asked_for(reading, write):
    files = FILES | {
        "config.py": 'class Config:\n    dry_run: bool = False\n\n\nKEY = "PUMP_HOME"\n',
        "cli.py": "def main(verbose_log):\n    start(verbose_log=verbose_log)\n",
        "home.py": "def folder():\n    return os.environ[KEY]\n",
        "start.py": (
            "def start(config, verbose_log=False):\n    if config.dry_run:\n        return\n\n\n"
            "def report(verbose_log):\n    if verbose_log:\n        trace()\n\n\n"
            'def debug():\n    return os.getenv("PUMP_DEBUG")\n'
        ),
        "tank.py": "class Tank:\n    level = 0\n\n    def fill(self):\n        pour()\n",
        "gauge.py": "def level(tank):\n    return tank.litres / tank.size\n",
    }
    write(files, "app")
    vault = reading('[readers.app]\ntype = "project"\npath = "../app"\n')

    for question, status, position, line in [
        ("What does dry_run do?", "answered", 1, "if config.dry_run:"),
        ("What does verbose_log do?", "answered", 0, "if verbose_log:"),
        ("Where is PUMP_HOME read?", "answered", 1, "os.environ[KEY]"),
        ("What does the level function return?", "answered", 0, "tank.litres / tank.size"),
        ("Where is PUMP_DEBUG set?", "partial", 0, 'os.getenv("PUMP_DEBUG")'),
        ("What does Tank.drain do?", "partial", 0, "def drain(self, litres):"),
        (
            "What does Pump.drain do about frost in winter?",
            "partial",
            0,
            "def drain(self, litres):",
        ),
    ]:
        answer = vault.ask(question, deep=True)
        assert answer.status == status, question
        assert line in quotes_of(answer)[position], question
