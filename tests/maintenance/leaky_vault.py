"""Run by release 0.1.0: make a vault in the working folder that holds secrets wherever it can."""

from pathlib import Path

import casework
from kitchen import claim, publish, swap
from model_server import ModelServer
from planted import KEY_LINES, PASSWORD, PRIVATE_KEY, RANDOM, TOKEN, drawn
from serving import Served, ended

from citevault import Quote, SourceText, Vault

ROTATED, IN_TABLE, UPLOADED, TYPED = (drawn(seed, 18) + "7" for seed in ("a", "b", "c", "d"))
SECRETS = [PASSWORD, TOKEN[4:], RANDOM, ROTATED, IN_TABLE, UPLOADED, TYPED, *KEY_LINES]
DEPLOYS = f"The deploy script signs in with the token {TOKEN} every night."
WIFI = "The wifi password is sunflower."
GROWS = "A sunflower grows beside the gate."
ROUTER = f"The router password is {PASSWORD} since May."
FILES = {
    "deploy.md": f"# Deploy\n\n{DEPLOYS}\n\nThe deploy takes ten minutes.\n\n{WIFI}\n\n{GROWS}\n",
    "router.md": f"# Router\n\n{ROUTER.replace(PASSWORD, ROTATED)}\n\nThe router hums.\n",
    "credentials.csv": f"site,user,phrase\nBank,ana,{IN_TABLE}\n",
    "env.production": f"REGION=north\nSTRIPE={RANDOM}\n",
    "server-key.txt": f"Made in May\n{PRIVATE_KEY}",
}


def main():
    notes = Path("notes").resolve()
    notes.mkdir()
    for name, text in FILES.items():
        (notes / name).write_text(text, encoding="utf-8")
    with Vault.open("vault", create=True) as vault:
        vault.add(notes, embed=False)
        pages(vault, notes)
        memories(vault)
        with Served(vault):
            upload = f"# Door\n\nThe door password is {UPLOADED} now.\n".encode()
            ended(vault, vault.jobs.ingest({"door.md": upload}).id)
        vault.jobs.ingest({"waiting.md": upload})
        vault.wiki.export()
    settings = Path("vault/citevault.toml")
    plain = settings.read_text(encoding="utf-8")
    with ModelServer() as server:
        settings.write_text(plain + server.settings(), encoding="utf-8")
        with Vault.open("vault") as vault:
            server.writes((DEPLOYS, DEPLOYS))
            vault.ask("How does the deploy script sign in?", session_id="night")
            case(vault, server)
    settings.write_text(plain, encoding="utf-8")


def pages(vault, notes):
    publish(vault, "Router", claim(ROUTER.replace(PASSWORD, ROTATED), "notes/router.md"))
    swap(notes / "router.md", ROTATED, PASSWORD)
    vault.sync(embed=False)
    page_hash = vault.wiki.page("Router").hash
    publish(vault, "Router", claim(ROUTER, "notes/router.md"), page_hash=page_hash)
    claims = [claim(text, "notes/deploy.md") for text in (DEPLOYS, WIFI, GROWS)]
    file = publish(vault, "Deploy", *claims)
    swap(file, GROWS, f"Ask Ana first.\n\n{GROWS}")
    publish(vault, f"Bank {IN_TABLE}", claim(f"Bank,ana,{IN_TABLE}", "notes/credentials.csv"))
    vault.wiki.propose("Nightly", [claim(DEPLOYS, "notes/deploy.md")])
    vault.wiki.compile()


def memories(vault):
    vault.memory.remember(f"Log in with pw: {TYPED} at the kiosk.", approve=True)
    quotes = [Quote("notes/deploy.md", WIFI)]
    vault.memory.remember("The wifi has a password.", citations=quotes, approve=True)


def case(vault, server):
    line = f'    log_in(password="{PASSWORD}")'
    point = casework.point(start_line=5, end_line=5, quote=line[:-5])
    casework.plays(server, constructor=casework.candidate(claims=[point]))
    sources = [SourceText("dome.py", f"{casework.CODE}{line}\n"), SourceText(".env", f"A={RANDOM}")]
    opened = vault.cases.investigate(casework.asked(sources=sources))
    casework.successor(vault.cases, opened)


if __name__ == "__main__":
    main()
