-- What each reviewer said of a clip.
CREATE TABLE answers (
    clip TEXT NOT NULL REFERENCES clips ON DELETE CASCADE,
    reviewer TEXT NOT NULL REFERENCES links,
    tab TEXT NOT NULL,
    mode TEXT NOT NULL,
    heard TEXT NOT NULL,
    match_key TEXT NOT NULL,
    -- Follows from the above and the word's spellings: see `quality.rs`.
    is_right BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (clip, reviewer)
);
CREATE INDEX answers_by_reviewer ON answers (reviewer);
INSERT INTO answers
SELECT id, reviewer, COALESCE(seat, ''), review_mode, heard, COALESCE(heard_essence, ''),
       CASE WHEN verdict = 'accepted' THEN 1 ELSE 0 END
FROM clips WHERE reviewer IS NOT NULL AND heard IS NOT NULL;

-- 1 for a clip that was imported as reviewed.
ALTER TABLE clips ADD COLUMN was_reviewed BIGINT NOT NULL DEFAULT 0;
UPDATE clips SET was_reviewed = 1 WHERE review_mode = 'elsewhere';

DROP INDEX clips_by_reviewer;
ALTER TABLE clips DROP COLUMN review_mode;
ALTER TABLE clips DROP COLUMN heard;
ALTER TABLE clips DROP COLUMN heard_essence;
ALTER TABLE clips DROP COLUMN reviewer;
ALTER TABLE clips DROP COLUMN seat;
ALTER TABLE leases RENAME COLUMN seat TO tab;
ALTER TABLE spellings RENAME COLUMN essence TO match_key;

-- How many answers must agree.
ALTER TABLE campaign ADD COLUMN reviews BIGINT NOT NULL DEFAULT 1;

-- Where imported clips came from. Their `licence` is empty if it is not known.
ALTER TABLE terms ADD COLUMN source TEXT NOT NULL DEFAULT '';

-- What an imported file called its speaker. It goes into no export.
ALTER TABLE speakers ADD COLUMN imported_as TEXT NOT NULL DEFAULT '';

-- A speaker's age, dialect and the like, from their answers or an imported table.
CREATE TABLE speaker_fields (
    speaker TEXT NOT NULL REFERENCES speakers,
    field TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (speaker, field)
);

-- One row: the campaign's words, as the recognizer was last taught them.
CREATE TABLE taught_words (
    only_row BIGINT PRIMARY KEY,
    file TEXT NOT NULL,
    report TEXT NOT NULL
);
