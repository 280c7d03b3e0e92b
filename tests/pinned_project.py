"""A small project whose README rests on its code, its settings and a policy."""

UPLOADS = "Uploads are limited to 100 MB."
BACKUPS = "Backups are kept for 14 days."
PORT = "The server's port is 8080."
FILES = {
    "README.md": f"# Uploader\n\n## Limits\n\n{UPLOADS}\n\n{BACKUPS}\n\n{PORT}\n\nWhy so small?\n",
    "src/limits.py": (
        "MAX_UPLOAD_MB = 100\nMAX_DOWNLOAD_MB = 900\n\n\n"
        "def send(file, slow):\n    if slow:\n        wait(file, 5)\n"
        "        log(file)\n    return 1\n"
    ),
    "settings.toml": "[server]\nport = 8080\n\n[proxy]\nport = 9090\n",
    "docs/policy.md": f"# Policy\n\n## Storage\n\n{BACKUPS} They are encrypted.\n\nLogs go daily.",
}


def found(vault, *files):
    return [(each.code, each.claim) for each in vault.check(*files).findings]


def lock_of(vault):
    return (vault.path / "citevault.lock").read_text(encoding="utf-8")
