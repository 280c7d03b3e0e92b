import shutil

import pytest
from serving import EXAMPLES, Served

from citevault import Vault


@pytest.fixture(scope="module")
def served(request, tmp_path_factory):
    """One server for a module, with its SETTINGS, over a copy of the example folder."""
    home = tmp_path_factory.mktemp("served")
    shutil.copytree(EXAMPLES, home / "observatory")
    (home / "vault").mkdir()
    settings = getattr(request.module, "SETTINGS", "")
    (home / "vault" / "citevault.toml").write_text(settings, encoding="utf-8")
    with Vault.open(home / "vault") as vault:
        vault.add(home / "observatory")
        with Served(vault) as served:
            served.folder = home / "observatory"
            yield served
            assert "crashed" not in served.log
