from pathlib import Path

import command_reference
import pytest
import settings_reference

DOCS = Path(__file__).parent.parent / "docs"


@pytest.mark.parametrize(
    ("name", "script"),
    [("command-reference.md", command_reference), ("settings-reference.md", settings_reference)],
)
def test_a_generated_reference_is_up_to_date(name, script):
    assert (DOCS / name).read_text("utf-8") == script.page(), "run `make generate`"
