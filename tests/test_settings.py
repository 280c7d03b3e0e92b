import pytest

import citevault
from citevault import CitevaultError, Vault


def test_every_public_name_can_be_imported():
    assert [getattr(citevault, name).__name__ for name in citevault.__all__] == citevault.__all__


@pytest.mark.parametrize(
    ("toml", "named"),
    [
        ("[stor]\n", "'stor'"),
        ("[store]\ndatabse = 'x'", "'store.databse'"),
        ("[store]\nkeep_versions_days = true", "'store.keep_versions_days'"),
        ("[access]\nallowed_folders = '~/x'", "list of paths"),
        ("store = 3", "a table"),
        ("[store", "Cannot read"),
        ("[models.chatt]\nname = 'm'", "'models.chatt'"),
        ("[models.chat]\nname = 'm'", "'models.chat.url' is missing"),
        ("[models.default]\napi = 'vllm'", '"openai" or "ollama"'),
        ("[models.chat]\nconcurrency = 0", "above zero"),
        ("[models.chat]\napi = 'ollama'\nname = 'm'\nurl = 'localhost:11434'", "such as http"),
        ("[queue]\nchat_seconds = 0", "above zero"),
    ],
)
def test_a_bad_setting_is_named(configured, toml, named):
    with pytest.raises(CitevaultError, match=named) as refused:
        configured(toml)
    assert refused.value.code == "invalid_settings"


@pytest.mark.sqlite_only
def test_every_setting_in_the_template_is_valid_once_uncommented(vault, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    file = vault.path / "citevault.toml"
    lines = file.read_text("utf-8").splitlines()[1:]
    file.write_text("\n".join(line.removeprefix("# ") for line in lines), "utf-8-sig")
    Vault.open().close()
    assert (tmp_path / "citevault" / "state.db").exists()


def test_a_named_folder_must_be_a_vault(tmp_path):
    with pytest.raises(CitevaultError, match="citevault init"):
        Vault.open(tmp_path / "typo")
    assert not (tmp_path / "typo").exists()


def test_the_vault_is_the_nearest_one_upward_else_the_users_own(vault, tmp_path, monkeypatch):
    monkeypatch.delenv("CITEVAULT_VAULT")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    with Vault.open() as default:
        assert default.path.is_relative_to(tmp_path / "home")
    (vault.path / "deep" / "er").mkdir(parents=True)
    monkeypatch.chdir(vault.path / "deep" / "er")
    with Vault.open() as nearest:
        assert nearest.path == vault.path
