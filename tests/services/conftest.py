"""Real servers on free loopback ports. Outside CI, a missing program skips its tests."""

import shutil
import subprocess

import pytest
from databases import free_port, program
from huggingface_hub import snapshot_download
from model_server import eventually
from playwright.sync_api import sync_playwright

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"


@pytest.fixture(scope="module")  # while Playwright runs, no other test can start an event loop
def chromium():
    """It can reach nothing but loopback."""
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    offline.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium"), args=offline)


@pytest.fixture(scope="session")
def ollama(tmp_path_factory):
    """The address of an Ollama that has the small chat model as `smol`."""
    binary, home, port = program("ollama"), tmp_path_factory.mktemp("ollama"), free_port()
    files = {"allow_patterns": ["*.json", "model.safetensors"], "ignore_patterns": ["*/*"]}
    # Copied, since Ollama refuses links that lead out of the model's folder.
    shutil.copytree(snapshot_download(CHAT_MODEL, revision=REVISION, **files), home / "model")
    (home / "Modelfile").write_text("FROM ./model\n", encoding="utf-8")
    env = {"HOME": str(home), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    env["OLLAMA_CONTEXT_LENGTH"] = "1100"  # on a slow processor, the usual window takes minutes

    def run(*arguments):
        return subprocess.run([binary, *arguments], env=env, cwd=home, capture_output=True)

    with (
        (home / "log").open("wb") as log,
        subprocess.Popen([binary, "serve"], env=env, stdout=log, stderr=log) as serving,
    ):
        try:
            eventually(lambda: run("list").returncode == 0)
            created = run("create", "smol")
            assert created.returncode == 0, created.stderr
            yield f"http://127.0.0.1:{port}"
        finally:
            serving.terminate()
