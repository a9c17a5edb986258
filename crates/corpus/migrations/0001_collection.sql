-- Only TEXT and BIGINT, so that the same schema serves PostgreSQL. Times are Unix seconds.

-- Every word that the campaign has ever listed: takes of a word that was since removed are still welcome.
CREATE TABLE words (
    label TEXT PRIMARY KEY
);

-- Every text that was ever put before a volunteer.
CREATE TABLE terms (
    version TEXT PRIMARY KEY,
    consent TEXT NOT NULL,
    licence TEXT NOT NULL
);

CREATE TABLE speakers (
    id TEXT PRIMARY KEY,
    receipt_hash TEXT NOT NULL UNIQUE,
    withdrawn_at BIGINT
);

-- One row for each "I agree". It outlives the session that it opened.
CREATE TABLE consents (
    session_hash TEXT PRIMARY KEY,
    speaker TEXT NOT NULL REFERENCES speakers,
    version TEXT NOT NULL REFERENCES terms,
    agreed_at BIGINT NOT NULL
);

CREATE TABLE clips (
    id TEXT PRIMARY KEY,
    speaker TEXT NOT NULL REFERENCES speakers,
    slot TEXT NOT NULL,
    word TEXT NOT NULL REFERENCES words,
    hash TEXT NOT NULL,
    duration_ms BIGINT NOT NULL,
    consent_version TEXT NOT NULL REFERENCES terms,
    capture TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    UNIQUE (speaker, slot)
);

-- The hashes of withdrawn audio, which let an import keep it out.
CREATE TABLE tombstones (
    hash TEXT PRIMARY KEY
);
