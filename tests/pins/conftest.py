import pytest
from pinned_project import FILES


@pytest.fixture
def project(offline, write):
    """A vault in a project's folder, with its README pinned. It has no small models."""
    write(FILES, "vault")
    offline.add(offline.path, embed=False)
    assert all(each.is_settled for each in offline.pins.pin("README.md").statements)
    return offline


@pytest.fixture
def edit(tmp_path):
    def replace(name, old, new):
        file = tmp_path / "vault" / name
        text = file.read_text(encoding="utf-8")
        assert old in text
        file.write_text(text.replace(old, new, 1), encoding="utf-8")

    return replace
