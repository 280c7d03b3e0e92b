CREATE FUNCTION instr(text, text) RETURNS integer LANGUAGE sql IMMUTABLE RETURN strpos($1, $2);

-- Nodes

CREATE TABLE keeper (node text NOT NULL, name text NOT NULL);
CREATE TABLE leases (
    token text PRIMARY KEY,
    pid integer NOT NULL,
    renewed_at timestamptz NOT NULL,
    lasts interval NOT NULL
);

-- Wait to be the one writer, and return the schema's revision. A writer whose client has gone
-- silent is ended, or one paused process would stop all the others.
CREATE FUNCTION take_turn(key bigint, silent_seconds integer, most_seconds integer) RETURNS text
LANGUAGE plpgsql SET lock_timeout = '1s' AS $$
BEGIN
    LOOP
        BEGIN
            PERFORM pg_advisory_xact_lock(key);
            RETURN (SELECT version_num FROM alembic_version);
        EXCEPTION WHEN lock_not_available THEN
            IF clock_timestamp() > now() + make_interval(secs => most_seconds) THEN
                RAISE;
            END IF;
            PERFORM pg_stat_clear_snapshot();
            PERFORM pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
            WHERE locktype = 'advisory' AND granted AND (classid::bigint << 32) + objid::bigint = key
                AND datname = current_database() AND wait_event_type = 'Client'
                AND state_change < clock_timestamp() - make_interval(secs => silent_seconds);
        END;
    END LOOP;
END $$;

-- Keywords. passage_terms is written like SQLite's FTS5 table, and triggers keep the postings.

CREATE TABLE passage_terms (
    rowid bigint PRIMARY KEY,
    context text COLLATE "C" NOT NULL,
    body text COLLATE "C" NOT NULL
);
CREATE TABLE postings (
    term text COLLATE "C" NOT NULL,
    passage_id bigint NOT NULL,
    uses integer NOT NULL,
    length integer NOT NULL,
    PRIMARY KEY (term, passage_id) INCLUDE (uses, length)
) WITH (autovacuum_vacuum_insert_scale_factor = 0.02); -- only vacuumed rows are read from the index alone
CREATE TABLE term_totals (passages bigint NOT NULL, terms bigint NOT NULL);
INSERT INTO term_totals VALUES (0, 0);

CREATE FUNCTION terms_of(context text, body text) RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN array_remove(string_to_array(context || ' ' || body, ' '), '');

-- An index entry has a greatest size, so a term counts by its first characters.
CREATE FUNCTION posted(term text) RETURNS text LANGUAGE sql IMMUTABLE RETURN left(term, 200);

CREATE FUNCTION post_terms() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH added AS (
        INSERT INTO postings
        SELECT term, rowid, uses, length FROM changed, LATERAL (
            SELECT posted(whole) AS term, count(*) AS uses, sum(count(*)) OVER () AS length
            FROM unnest(terms_of(context, body)) AS whole GROUP BY 1
        ) AS counted
        ORDER BY term, rowid
        RETURNING uses
    )
    UPDATE term_totals SET
        passages = passages + (SELECT count(*) FROM changed),
        terms = terms + (SELECT coalesce(sum(uses), 0) FROM added);
    RETURN NULL;
END $$;

-- By the index, however small the table was when this was planned.
CREATE FUNCTION unpost_terms() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    WITH dropped AS (
        DELETE FROM postings
        WHERE term = ANY (ARRAY(SELECT posted(t) FROM unnest(terms_of(OLD.context, OLD.body)) AS t))
            AND passage_id = OLD.rowid
        RETURNING uses
    )
    UPDATE term_totals SET
        passages = passages - 1,
        terms = terms - (SELECT coalesce(sum(uses), 0) FROM dropped);
    RETURN NULL;
END $$;

CREATE TRIGGER post AFTER INSERT ON passage_terms REFERENCING NEW TABLE AS changed
FOR EACH STATEMENT EXECUTE FUNCTION post_terms();
CREATE TRIGGER unpost AFTER DELETE ON passage_terms FOR EACH ROW EXECUTE FUNCTION unpost_terms();

-- Vectors, as pgvector reads them. Each width gets its HNSW index when it is first used.

CREATE EXTENSION IF NOT EXISTS vector;
CREATE TABLE embeddings (
    model text COLLATE "C" NOT NULL,
    hash bytea NOT NULL,
    embedding halfvec NOT NULL,
    PRIMARY KEY (model, hash),
    FOREIGN KEY (model, hash) REFERENCES vectors ON DELETE CASCADE
);
CREATE INDEX ix_passages_hash ON passages (hash);
