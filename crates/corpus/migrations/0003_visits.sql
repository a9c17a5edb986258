-- The highest revision that each slot has been sent, so that a request which was held up changes nothing.
CREATE TABLE revisions (
    speaker TEXT NOT NULL REFERENCES speakers,
    slot TEXT NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (speaker, slot)
);

-- An invited speaker's receipts after the first: one for each time that their link was reissued.
CREATE TABLE later_receipts (
    receipt_hash TEXT PRIMARY KEY,
    speaker TEXT NOT NULL REFERENCES speakers
);
CREATE INDEX later_receipts_by_speaker ON later_receipts (speaker);

-- 1 for a further session under an earlier "I agree".
ALTER TABLE consents ADD COLUMN is_renewal BIGINT NOT NULL DEFAULT 0;
-- When its session was ended before its time. The consent stands.
ALTER TABLE consents ADD COLUMN ended_at BIGINT;
CREATE INDEX consents_by_speaker ON consents (speaker, version);

-- Of the newest of their saved ZIPs that has been imported.
ALTER TABLE speakers ADD COLUMN zip_revision BIGINT NOT NULL DEFAULT 0;

-- What a word's prompt was before it was changed.
CREATE TABLE earlier_prompts (
    word TEXT NOT NULL,
    prompt TEXT NOT NULL,
    PRIMARY KEY (word, prompt)
);
-- The earlier prompt that a take was made under; without one, it is the word's.
ALTER TABLE clips ADD COLUMN prompt TEXT;
