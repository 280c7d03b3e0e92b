-- The tables behind the queries of readers.toml, for SQLite or PostgreSQL, with a few rows.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY, recipient TEXT, channel TEXT, state TEXT, attempts INTEGER,
    updated TEXT, payload TEXT
);
CREATE TABLE subscriptions (subscriber TEXT, channel TEXT, endpoint TEXT);
CREATE TABLE bindings (device TEXT, room TEXT, account TEXT, updated TEXT);

INSERT INTO outbox VALUES
    (1, 'owner', 'push', 'sent', 1, '2031-04-12 20:05', 'The dome is open.'),
    (2, 'owner', 'email', 'failed', 3, '2031-04-12 21:40', 'The wind is rising.'),
    (3, 'scribe', 'push', 'pending', 0, '2031-04-13 06:00', 'The frames are ready.');
INSERT INTO subscriptions VALUES
    ('owner', 'push', 'https://push.example/a1'),
    ('owner', 'push', 'https://push.example/b2'),
    ('scribe', 'email', 'scribe@mail.example');
INSERT INTO bindings VALUES
    ('dome-speaker', 'dome', 'owner', '2031-03-02'),
    ('desk-tablet', 'warm room', 'scribe', '2031-03-02');
