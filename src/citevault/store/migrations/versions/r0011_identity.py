"""Exclusions that know a file by its content, folders that follow the vault, and upkeep."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, ForeignKey, LargeBinary, false

from citevault.store.migrations.types import Integer, Text

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    _rebuild_exclusions()
    op.create_index("ix_versions_digest", "versions", ["digest"])
    # The version that a better reader made of the same bytes.
    op.add_column("versions", Column("reread_as", Text))
    # Where and when a web page was fetched, and what its server said of its format.
    op.add_column("versions", Column("address", Text))
    op.add_column("versions", Column("fetched_at", Float))
    op.add_column("uploads", Column("suffix", Text))
    op.add_column("uploads", Column("charset", Text))
    # The names of a mail's attachments, and the signatures of a page's style sheets, as JSON.
    op.add_column("files", Column("attachments", Text))
    op.add_column("files", Column("sheets", Text))
    # The id of an attachment's mail, which stays when either is removed or renamed.
    op.add_column("sources", Column("attached_to", Integer))
    op.add_column("roots", Column("vault", Text))
    op.add_column("memories", Column("judged_by", Text))
    op.add_column("memories", Column("reason", Text))
    op.add_column("contradictions", Column("stands", Text))
    op.create_table(
        "exports",
        Column("path", Text, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("created_at", Float, nullable=False),
    )
    op.create_table("listed_sources", Column("line", Text, nullable=False))
    op.create_table("name_key", Column("secret", Text, primary_key=True))
    # Work that needs more than SQL, and so waits for the vault to be opened.
    op.create_table("upkeep", Column("task", Text, primary_key=True))
    op.execute(
        "INSERT INTO upkeep (task) SELECT 'mask_secrets' WHERE EXISTS (SELECT 1 FROM sources)"
        " OR EXISTS (SELECT 1 FROM items) OR EXISTS (SELECT 1 FROM uploads)"
    )
    _add_unbound_citations()
    _add_agent_tasks()
    _add_results()
    _add_conflicts()
    _replace_keyword_index()
    op.create_index("ix_sources_namespace", "sources", ["namespace"])
    op.create_index("ix_sketches_model", "sketches", ["model", "block", "generation"])
    # How many passages were removed since the unused vectors were last dropped.
    op.add_column("index_state", Column("removed", Integer, nullable=False, server_default="0"))


def _replace_keyword_index() -> None:
    """Keep each passage's terms. The segments are built from them when the vault is opened."""
    is_postgres = op.get_bind().dialect.name == "postgresql"
    if is_postgres:
        op.execute("DROP FUNCTION post_terms, unpost_terms, terms_of, posted CASCADE")
        op.execute("DROP TABLE postings, term_totals")
    else:
        op.rename_table("passage_terms", "old_terms")
        op.create_table(
            "passage_terms",
            Column("rowid", Integer, primary_key=True),
            Column("context", Text, nullable=False),
            Column("body", Text, nullable=False),
        )
        op.execute(
            "INSERT INTO passage_terms (rowid, context, body)"
            " SELECT rowid, context, body FROM old_terms"
        )
        op.drop_table("old_terms")
    op.create_table(
        "segments",
        Column("first_id", Integer, primary_key=True, autoincrement=False),
        Column("last_id", Integer, nullable=False),
        Column("passages", Integer, nullable=False),
        Column("terms", Integer, nullable=False),
        Column("removed", Integer, nullable=False),
        Column("lengths", LargeBinary, nullable=False),
    )
    op.create_table(
        "postings",
        Column("segment", Integer, primary_key=True),
        Column("term", Text, primary_key=True),
        Column("places", LargeBinary, nullable=False),
    )
    if is_postgres:  # they hardly compress, and each search reads them
        op.execute("ALTER TABLE postings ALTER places SET STORAGE EXTERNAL")
        op.execute("ALTER TABLE segments ALTER lengths SET STORAGE EXTERNAL")


def _add_conflicts() -> None:
    """Where sources disagree. A statement is known by its passage's hash and its start in that."""
    op.create_table(
        "compared_passages",
        Column("source_id", Integer, primary_key=True),
        Column("hash", LargeBinary, primary_key=True),
        Column("depth", Integer, nullable=False),
    )
    op.create_table(
        "source_conflicts",
        Column("id", Text, primary_key=True),
        Column("first_source", Integer, primary_key=True),
        Column("first_hash", LargeBinary, primary_key=True),
        Column("first_start", Integer, nullable=False),
        Column("second_source", Integer, primary_key=True),
        Column("second_hash", LargeBinary, primary_key=True),
        Column("second_start", Integer, nullable=False),
        Column("judged_by", Text, nullable=False),
        Column("strength", Float, nullable=False),
        Column("doubtful", Boolean, nullable=False),
        Column("cleared", Boolean, nullable=False, server_default=false()),
    )
    op.create_table(
        "conflict_decisions",
        Column("id", Text, primary_key=True),
        Column("first_source", Integer, nullable=False),
        Column("second_source", Integer, nullable=False),
        Column("stands", Text, nullable=False),
        Column("decided_by", Text, nullable=False),
        Column("reason", Text, nullable=False),
    )


def _add_results() -> None:
    """The answers and verdicts that the web pages keep for whoever asked."""
    op.create_table(
        "results",
        Column("id", Text, primary_key=True),
        Column("principal", Text, nullable=False, index=True),
        Column("kind", Text, nullable=False),
        Column("created_at", Float, nullable=False, index=True),
        Column("conversation", Integer, ForeignKey("sources.id")),
        Column("turn", Integer),
        Column("asked", Text, nullable=False),
        Column("body", Text, nullable=False),
    )


def _add_agent_tasks() -> None:
    """Model calls that a connected agent answers. Their text is in `call_bodies`."""
    op.create_table(
        "agent_tasks",
        Column("call_id", Integer, ForeignKey("calls.id"), primary_key=True),
        Column("work", Text, index=True),
        Column("addressee", Text),
        Column("author", Text),
        Column("taker", Text),
        Column("seconds", Float, nullable=False),
        Column("deadline", Float, nullable=False, index=True),
    )


def _add_unbound_citations() -> None:
    """Footnotes that were read from a page's file, and whose version the vault does not have."""
    op.create_table(
        "unbound_citations",
        Column("page_id", Text, ForeignKey("pages.id"), primary_key=True),
        Column("source", Text, primary_key=True),
        Column("digest", Text, primary_key=True),
        Column("tried", Text),
    )
    op.execute(
        "INSERT INTO upkeep (task) SELECT 'reread_pages'"
        " WHERE EXISTS (SELECT 1 FROM revisions WHERE change = 'outside')"
    )


def _rebuild_exclusions() -> None:
    op.execute("CREATE TABLE excluded_paths AS SELECT path, purged FROM exclusions")
    op.drop_table("exclusions")
    op.create_table(
        "exclusions",
        Column("id", Integer, primary_key=True),
        Column("path", Text, index=True),
        Column("purged", Boolean, nullable=False),
        Column("is_folder", Boolean, nullable=False, server_default=false()),
        Column("with_folder", Boolean, nullable=False, server_default=false()),
        Column("bars_copies", Boolean, nullable=False, server_default=false()),
        Column("missing", Boolean, nullable=False, server_default=false()),
        Column("only_alike", Boolean, nullable=False, server_default=false()),
        Column("source_id", Integer, index=True),
        Column("name_hash", Text),
        Column("file_hash", Text),
        Column("digest", Text, index=True),
        Column("fingerprint", Text),
    )
    # Only paths were kept. The sources that lay at them, or in them, tell the rest.
    op.execute(
        "INSERT INTO exclusions (path, purged, source_id, file_hash, digest, is_folder)"
        " SELECT e.path, e.purged, s.id, s.file_hash, s.digest, s.id IS NULL AND ("
        "  EXISTS (SELECT 1 FROM files f WHERE f.path = e.path AND f.name != rtrim(f.name, '/'))"
        "  OR EXISTS (SELECT 1 FROM sources i"
        "   WHERE substr(i.path, 1, length(e.path) + 1) = e.path || '/'))"
        " FROM excluded_paths e LEFT JOIN sources s"
        " ON s.id = (SELECT max(id) FROM sources WHERE sources.path = e.path)"
    )
    op.execute(
        "INSERT INTO exclusions (path, purged, with_folder, source_id, file_hash, digest)"
        " SELECT s.path, FALSE, TRUE, s.id, s.file_hash, s.digest FROM sources s"
        " WHERE s.state = 'removed' AND s.path NOT IN (SELECT path FROM excluded_paths)"
        " AND EXISTS (SELECT 1 FROM excluded_paths e"
        "  WHERE substr(s.path, 1, length(e.path) + 1) = e.path || '/')"
    )
    op.execute(
        "UPDATE exclusions SET bars_copies = TRUE WHERE NOT with_folder"
        " AND digest NOT IN (SELECT digest FROM sources WHERE state = 'current')"
    )
    # The next sync reads each excluded file once, to learn its fingerprint.
    op.drop_table("excluded_paths")
