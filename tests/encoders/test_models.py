import http.server
import re
import shutil
import threading

import pytest

from citevault.encoders import ENGLISH, MULTILINGUAL, Encoders, cache, whisper
from citevault.evidence.language import is_english
from citevault.settings import EncoderSettings


def test_status_gives_the_digest_of_each_fetched_model(observatory):
    assert observatory.status().encoders[0].digest.startswith("sha256:")


@pytest.mark.parametrize("name", [*ENGLISH.values(), *MULTILINGUAL.values(), whisper.DEFAULT])
def test_every_default_model_is_pinned_to_a_commit(name):
    assert re.fullmatch(r"[\w.-]+/[\w.-]+@[0-9a-f]{40}", name)


def test_the_reranker_scores_alike_whether_or_not_the_embedder_was_loaded_first(observatory):
    texts = ["Crème brûlée needs a TORCH, 火 or [SEP] ½ of one.", "The dome opens. " * 200]
    alone, second = Encoders(EncoderSettings()), Encoders(EncoderSettings())
    second.embedder()
    assert second.reranker().score("Torch?", texts) == alone.reranker().score("Torch?", texts)


def test_examples_are_embedded_again_if_their_kept_vectors_are_cut_short(observatory, tmp_path):
    folder = cache.find(ENGLISH["embed"], EncoderSettings()).folder
    shutil.copytree(folder, tmp_path / folder.name)
    embedder = Encoders(EncoderSettings(folder=tmp_path, download=False)).embedder()
    texts = ["Thanks a lot.", "The dome opens at dusk."]
    expected = [vector.tolist() for vector in embedder.embed(texts)]
    assert embedder.embed_examples(texts).tolist() == expected
    [kept] = tmp_path.glob("*.npy")
    whole = kept.read_bytes()
    for size in (0, 20, len(whole) - 4, len(whole)):
        kept.write_bytes(whole[:size])
        assert embedder.embed_examples(texts).tolist() == expected
        assert kept.read_bytes() == whole


def test_a_local_folder_serves_as_a_model_with_downloads_off(observatory, configured, write):
    settings = EncoderSettings()
    folder = cache.find(Encoders(settings).name("embed"), settings).folder
    vault = configured(f"[encoders]\ndownload = false\nfolder = 'models'\nembed = '{folder}'")
    assert vault.add(write({"a.md": "The cat sleeps."})).warnings == []
    assert vault.search("feline napping", mode="hybrid").hits


def test_a_model_in_the_hubs_cache_works_offline(observatory, configured, cli, write, tmp_path):
    repo, revision = "example/embedder", "1" * 40
    configured(f"[encoders]\nembed = '{repo}@{revision}'")
    snapshot = tmp_path / "hub" / f"models--{repo.replace('/', '--')}" / "snapshots" / revision
    shutil.copytree(cache.find(ENGLISH["embed"], EncoderSettings()).folder, snapshot)
    offline = {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "CITEVAULT_MODELS": str(tmp_path / "models"),
    }
    added = cli("add", write({"cat.md": "The cat sleeps."}), "--json", **offline)
    found = cli("search", "feline napping", "--mode", "hybrid", "--json", **offline)
    assert (added.json["warnings"], len(found.json["hits"])) == ([], 1)


def test_a_hub_that_refuses_leaves_quoting_working(cli, write, tmp_path):
    class Refuse(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(403)

    with http.server.HTTPServer(("127.0.0.1", 0), Refuse) as hub:
        threading.Thread(target=hub.serve_forever).start()
        try:
            done = cli(
                "ask",
                "When do backups run?",
                "--json",
                "--from",
                write({"a.md": "Backups run on Monday."}),
                HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}",
                CITEVAULT_MODELS=str(tmp_path / "models"),
            )
        finally:
            hub.shutdown()
    assert done.json["claims"][0]["text"] == "Backups run on Monday."
    assert "could not be fetched" in done.json["warnings"][0]


@pytest.mark.parametrize(
    "text",
    [
        "kubectl",
        "Who lives in Los Angeles?",
        "What does de novo mean?",
        "café menu",
        "die casting",
        "Los Angeles office hours",
        "Is van der Berg in?",
        "Ursula von der Leyen speech",
        "Élodie start date",
        "josé garcía phone number",
        "mac os version",
        "MIT license terms",
        "Da Vinci Resolve licence",
        "van rental cost",
        "rio de janeiro office",
        "Who is 王伟?",
        "Иван Петров phone number",
    ],
)
def test_english_and_bare_keywords_count_as_english(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Wer ist der Chef?",
        "Où est la gare ?",
        "¿Quién aprueba el cambio?",
        "Где вокзал?",
        "水温",
        "Qui est Marie?",
        "Wer ist Müller?",
        "El perro come en la cocina",
        "De vergadering begint om negen uur.",
        "Как настроить docker compose?",
        "Kubernetes 怎么安装",
    ],
)
def test_other_languages_do_not(text):
    assert not is_english(text)
