"""One compile by one worker and by two, each in a folder of its own, on PostgreSQL."""

import json
import re
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from publishing import NAMES, note

from citevault import Vault

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from databases import Cluster
from model_server import ModelServer, eventually
from serving import program

PAGES = 30
CALL_SECONDS = 1
SLOTS = threading.Semaphore(2)


def script(request):
    with SLOTS:
        time.sleep(CALL_SECONDS)
    [purpose] = request.body["response_format"]["json_schema"]["schema"]["properties"]
    if purpose != "sections":
        return {purpose: []}
    quote = re.findall(r"\d+\| ([^#\n]+\.)", request.material)[0]
    return {"sections": [{"heading": "About", "claims": [request.claim(quote, quote)]}]}


def seconds(cluster: Cluster, workers: int) -> float:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(ModelServer())
        server.script = script
        settings = f"[store]\ndatabase = {json.dumps(cluster.prepared())}\n"
        vaults = []
        for number in range(workers):
            folder = scratch / str(number)
            folder.mkdir()
            toml = f"{settings}{server.settings()}concurrency = 2\n"
            (folder / "citevault.toml").write_text(toml, encoding="utf-8")
            vaults.append(stack.enter_context(Vault.open(folder)))
            worker = stack.enter_context(program(vaults[-1], "worker", log=folder / "log"))
            stack.callback(worker.terminate)
            eventually(lambda log=folder / "log": "working" in log.read_text(encoding="utf-8"))
        docs = scratch / "docs"
        docs.mkdir()
        for at in range(PAGES):
            (docs / f"{NAMES[at]}.md").write_text(note(at), encoding="utf-8")
        vaults[0].add(docs)
        began = time.perf_counter()
        receipt = vaults[0].jobs.show(vaults[0].jobs.compile(limit=PAGES).id, wait=600)
        took = time.perf_counter() - began
        assert receipt.state == "succeeded" and len(receipt.result["drafts"]) == PAGES, receipt
        print(f"{workers} at work: {took:.1f} s for {PAGES} pages and {len(server.chats)} calls")
        return took


def main() -> None:
    with Cluster("-c fsync=on") as cluster:
        print(f"Ratio: {seconds(cluster, 1) / seconds(cluster, 2):.2f}")


if __name__ == "__main__":
    main()
