-- Only TEXT, BIGINT and DOUBLE PRECISION, so that SQLite and PostgreSQL share it. Times are Unix seconds.

-- One row: the campaign that was last run.
CREATE TABLE campaign (
    only_row BIGINT PRIMARY KEY,
    -- Random. It tells this corpus's exports and backups from another's.
    corpus TEXT NOT NULL,
    -- Random, and secret. The names in imported files are hashed with it.
    salt TEXT NOT NULL,
    -- As the organiser wrote them. Without a file, the built-in campaign runs.
    file TEXT,
    texts TEXT,
    -- A hash of all that a verdict depends on.
    rules TEXT NOT NULL,
    min_level DOUBLE PRECISION NOT NULL,
    min_ms BIGINT NOT NULL,
    min_bytes BIGINT NOT NULL,
    address TEXT
);

-- Every word that the campaign has ever listed: takes of a word that was since removed are still welcome.
CREATE TABLE words (
    label TEXT PRIMARY KEY,
    prompt TEXT NOT NULL,
    distractor BIGINT NOT NULL
);

-- The typed answers that count as a word, without case, spacing and punctuation.
CREATE TABLE spellings (
    word TEXT NOT NULL REFERENCES words,
    essence TEXT NOT NULL,
    PRIMARY KEY (word, essence)
);

-- Every text that was ever put before a volunteer. `consent` is empty for imports that came without one.
CREATE TABLE terms (
    version TEXT PRIMARY KEY,
    consent TEXT NOT NULL,
    licence TEXT NOT NULL
);

CREATE TABLE speakers (
    id TEXT PRIMARY KEY,
    -- An imported speaker has none.
    receipt_hash TEXT UNIQUE,
    withdrawn_at BIGINT,
    excluded_at BIGINT
);

-- One row for each "I agree". It outlives the session that it opened.
CREATE TABLE consents (
    session_hash TEXT PRIMARY KEY,
    speaker TEXT NOT NULL REFERENCES speakers,
    version TEXT NOT NULL REFERENCES terms,
    agreed_at BIGINT NOT NULL
);

-- The organiser's, reviewers' and invited speakers'.
CREATE TABLE links (
    id TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT,
    speaker TEXT UNIQUE REFERENCES speakers
);

CREATE TABLE clips (
    id TEXT PRIMARY KEY,
    speaker TEXT NOT NULL REFERENCES speakers,
    slot TEXT NOT NULL,
    word TEXT NOT NULL REFERENCES words,
    consent_version TEXT NOT NULL REFERENCES terms,
    capture TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    -- `page`, `import` or `original_app`.
    origin TEXT NOT NULL,

    -- What was measured, so that new thresholds need no decoding.
    hash TEXT NOT NULL,
    extension TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    duration_ms BIGINT NOT NULL,
    speech_ms BIGINT NOT NULL,
    level DOUBLE PRECISION NOT NULL,
    fingerprint TEXT NOT NULL,
    duplicate_of TEXT,

    -- What people said of it.
    review_mode TEXT,
    heard TEXT,
    heard_essence TEXT,
    reviewer TEXT REFERENCES links,
    seat TEXT,
    ruling TEXT,

    -- Follows from all the above: see `quality.rs`.
    verdict TEXT NOT NULL DEFAULT 'new',
    -- The n of `<speaker>_nohash_<n>`, from its first export on.
    number BIGINT,
    UNIQUE (speaker, slot)
);
CREATE INDEX clips_by_fingerprint ON clips (fingerprint);
CREATE INDEX clips_by_verdict ON clips (verdict, hash);
CREATE INDEX clips_by_word ON clips (word, verdict, speech_ms);
CREATE INDEX clips_by_speaker ON clips (speaker, verdict, received_at);
CREATE INDEX clips_by_time ON clips (received_at, id);
CREATE INDEX clips_by_reviewer ON clips (reviewer) WHERE reviewer IS NOT NULL;

-- The clips that a reviewer's tab holds.
CREATE TABLE leases (
    clip TEXT PRIMARY KEY REFERENCES clips ON DELETE CASCADE,
    reviewer TEXT NOT NULL REFERENCES links,
    seat TEXT NOT NULL,
    ends_at BIGINT NOT NULL
);

-- Every number that a clip has had, so that none names other audio later.
CREATE TABLE numbers (
    speaker TEXT NOT NULL REFERENCES speakers,
    word TEXT NOT NULL REFERENCES words,
    number BIGINT NOT NULL,
    PRIMARY KEY (speaker, word, number)
);

CREATE TABLE noises (
    name TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    extension TEXT NOT NULL,
    duration_ms BIGINT NOT NULL
);

-- The hashes and fingerprints of audio that its speaker took back, which keep it out of imports and restores;
-- and `speaker/id/hash` for a clip that was redone or deleted, so that a late retry does not bring it back.
CREATE TABLE tombstones (
    hash TEXT PRIMARY KEY
);

CREATE TABLE exports (
    id TEXT PRIMARY KEY,
    exported_at BIGINT NOT NULL,
    destination TEXT NOT NULL
);

CREATE TABLE exported (
    speaker TEXT NOT NULL REFERENCES speakers,
    export TEXT NOT NULL REFERENCES exports,
    clips BIGINT NOT NULL,
    PRIMARY KEY (speaker, export)
);
