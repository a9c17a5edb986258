-- Where backups were written, so that each can be told of later withdrawals.
CREATE TABLE backups (
    folder TEXT PRIMARY KEY
);

-- Each withdrawal that has been carried out here. `speakers` does not tell: an import can bring the speaker of
-- unnamed files back.
CREATE TABLE withdrawals (
    speaker TEXT NOT NULL REFERENCES speakers,
    withdrawn_at BIGINT NOT NULL,
    PRIMARY KEY (speaker, withdrawn_at)
);
INSERT INTO withdrawals SELECT id, withdrawn_at FROM speakers WHERE withdrawn_at IS NOT NULL;

-- Each upload adds up its speaker's bytes, which then needs no row of the table.
DROP INDEX clips_by_speaker;
CREATE INDEX clips_by_speaker ON clips (speaker, verdict, received_at, bytes);
