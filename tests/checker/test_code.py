import pytest

PUMP = '''import os

DEFAULT_MAX_RESTARTS = 12
# WARM_UP = 9
MODE = "slow"
if os.environ.get("PUMP_FAST"):
    MODE = "fast"


def config_path():
    if os.environ.get("PUMP_FILE"):
        return os.environ["PUMP_FILE"]
    return os.environ["PUMP_DIR"] + "/pump.toml"


def forward(headers, same_site):
    """Return the headers to send."""
    if not same_site:
        # Strip the Token header when forwarding to another site.
        headers.pop("Token", None)
    return headers


def run(pump, max_restarts=DEFAULT_MAX_RESTARTS):
    pump.start(max_restarts)
'''
GUIDE = """# Valve

The valve is cleaned every spring.

```toml
[valve]
cleaning_minutes = 40
```

Never use this setting:

```toml
head_voltage = 36
```
"""


def test_code_confirms_only_its_literal_values_and_exact_quotes(offline, write):
    files = {
        "pump.py": PUMP,
        "guide.md": GUIDE,
        "tank.yaml": "inlet:\n  port: 80\noutlet:\n  port: 81",
    }
    offline.add(write(files))
    expected = {
        "`DEFAULT_MAX_RESTARTS` is 12.": ("supported", "= 12"),
        "The `max_restarts` argument of `run` defaults to 12.": ("supported", "def run"),
        "`valve.cleaning_minutes` is 40.": ("supported", "= 40"),
        "`forward` returns the headers to send.": ("quoted", "Return the headers"),
        "`DEFAULT_MAX_RESTARTS` is 10.": ("contradicted", "= 12"),
        "The outlet port is 80.": ("contradicted", "port: 81"),
        "`DEFAULT_MAX_RESTARTS` is 12 per hour.": ("unchecked", "= 12"),
        "`DEFAULT_MAX_RESTARTS` is under 12.": ("unchecked", "= 12"),
        "`WARM_UP` is 9.": ("unchecked", "WARM_UP"),
        '`MODE` is "slow".': ("unchecked", "PUMP_FAST"),
        "`config_path` prefers `PUMP_DIR` over `PUMP_FILE`.": ("unchecked", "def config_path"),
        "The Token header is stripped on every forward.": ("unchecked", "if not same_site"),
    }
    for text, (support, lines) in expected.items():
        [claim] = offline.verify(text).claims
        assert claim.support == support, text
        assert claim.judged_by == (None if support == "unchecked" else "match")
        first = claim.citations[0]
        assert lines in first.quote
        assert (
            first.quote in offline.read(first.source, lines=(first.start_line, first.end_line)).text
        )


def test_prose_beside_code_is_still_judged(vault, write):
    vault.add(write({"guide.md": GUIDE}), embed=False)
    [claim] = vault.verify("The valve gets cleaned each spring.").claims
    assert (claim.support, claim.judged_by) == ("supported", "entailment")
    assert vault.verify("`head_voltage` is 36.").claims[0].support == "unchecked"


@pytest.mark.parametrize("name", ["pump.py", "settings.toml"])
def test_a_document_that_the_code_denies_is_cited_beside_it(offline, write, name):
    offline.add(write({name: "MAX_FLOW = 12\n", "guide.md": "`MAX_FLOW` is 8."}))
    [claim] = offline.verify("`MAX_FLOW` is 8.").claims
    assert claim.support == "contradicted"
    assert [cited.quote for cited in claim.citations] == ["MAX_FLOW = 12", "`MAX_FLOW` is 8."]
