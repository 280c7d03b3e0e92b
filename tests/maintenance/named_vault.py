"""Run by release 0.1.0: make a vault in the working folder with secrets in its sources' names."""

from pathlib import Path

import casework
from kitchen import claim, publish
from model_server import ModelServer
from planted import PASSWORD, TOKEN
from serving import Served, ended

from citevault import Quote, SourceText, Vault

FILES = {
    f"ferry_times {TOKEN}.md": "The ferry leaves at noon from the north pier.",
    f"wifi password={PASSWORD}.md": "The router stands in the hall.",
    f"wifi password={PASSWORD}2.md": "The repeater hangs in the attic.",
    f"password={PASSWORD}/index.md": "The shed is painted green.",
}
UPLOAD = {f"door password={PASSWORD}.md": b"The door sticks in wet weather."}


def main():
    for name, text in FILES.items():
        file = Path("notes", name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    with Vault.open("vault", create=True) as vault:
        vault.add(Path("notes").resolve(), embed=False)
        with Served(vault):
            ended(vault, vault.jobs.ingest(UPLOAD).id)
        cited = {f"notes/{name}": text for name, text in FILES.items()}
        publish(vault, "House", *(claim(text, name) for name, text in cited.items()))
        name, text = next(iter(cited.items()))
        vault.memory.remember("Boats go at twelve.", citations=[Quote(name, text)], approve=True)
        vault.wiki.compile()
        vault.wiki.export()
    settings = Path("vault/citevault.toml")
    plain = settings.read_text(encoding="utf-8")
    with ModelServer() as server:
        settings.write_text(plain + server.settings(), encoding="utf-8")
        with Vault.open("vault") as vault:
            name = f"dome {TOKEN}.py"
            candidate = casework.candidate(claims=[casework.point(source=name)])
            casework.plays(server, constructor=candidate)
            vault.cases.investigate(casework.asked(sources=[SourceText(name, casework.CODE)]))
    settings.write_text(plain, encoding="utf-8")


if __name__ == "__main__":
    main()
