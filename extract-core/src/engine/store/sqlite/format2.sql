-- From format 1 to format 2. No row is rewritten: a record takes the new format when it is next written.

CREATE TABLE files (
    hash     TEXT NOT NULL PRIMARY KEY,
    deflated INTEGER NOT NULL, -- whether `bytes` is compressed, in the zlib format
    bytes    BLOB NOT NULL
) STRICT;

CREATE TABLE record_files (
    id       TEXT NOT NULL,
    document TEXT NOT NULL,
    hash     TEXT NOT NULL,
    PRIMARY KEY (id, document, hash)
) STRICT, WITHOUT ROWID;
CREATE INDEX record_files_by_hash ON record_files (hash);

-- The new columns also make each write fail in a process of the first release that still has the store open.
ALTER TABLE records ADD COLUMN key_definition TEXT NOT NULL DEFAULT '';
ALTER TABLE records ADD COLUMN current_key TEXT;
ALTER TABLE records ADD COLUMN held_key TEXT;
ALTER TABLE records ADD COLUMN held_since TEXT;
CREATE INDEX records_by_key_definition ON records (document, key_definition);
CREATE INDEX records_by_current_key ON records (current_key) WHERE current_key IS NOT NULL;
CREATE INDEX records_by_held_key ON records (held_key) WHERE held_key IS NOT NULL;

-- A row for each erasure whose bytes may still be in free pages or in the log.
CREATE TABLE unscrubbed (number INTEGER PRIMARY KEY AUTOINCREMENT) STRICT;
INSERT INTO unscrubbed SELECT NULL WHERE EXISTS (SELECT 1 FROM records WHERE status = 'erased');

-- The outbox. A record's events are in its body.
ALTER TABLE records ADD COLUMN stream TEXT;
ALTER TABLE records ADD COLUMN pending INTEGER NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN pending_since INTEGER; -- microseconds since 1970
CREATE INDEX records_by_stream ON records (stream) WHERE stream IS NOT NULL;
CREATE INDEX records_by_pending_since ON records (pending_since, id, document, pending) WHERE pending_since IS NOT NULL;

-- The catalog. The engine fills it for the records of format 1 when it is first asked.
ALTER TABLE records ADD COLUMN flagged INTEGER NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN words_row INTEGER;
CREATE INDEX records_by_document ON records (document, id);
CREATE INDEX records_by_status ON records (status, id, document);
CREATE INDEX flagged_records ON records (status, id, document, flagged) WHERE flagged;
CREATE INDEX records_by_words_row ON records (words_row, document);
CREATE VIRTUAL TABLE words USING fts5 (text, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii');

-- Running totals, so that counting reads no records.
CREATE TABLE counts (
    document TEXT NOT NULL,
    status   TEXT NOT NULL,
    records  INTEGER NOT NULL,
    flagged  INTEGER NOT NULL,
    pending  INTEGER NOT NULL,
    PRIMARY KEY (document, status)
) STRICT, WITHOUT ROWID;
INSERT INTO counts SELECT document, status, count(*), 0, 0 FROM records GROUP BY document, status;

CREATE TRIGGER count_new AFTER INSERT ON records BEGIN
    INSERT INTO counts VALUES (new.document, new.status, 1, new.flagged, new.pending)
    ON CONFLICT DO UPDATE SET records = records + 1, flagged = flagged + new.flagged, pending = pending + new.pending;
END;

CREATE TRIGGER count_changed AFTER UPDATE OF status, flagged, pending ON records
WHEN (old.status, old.flagged, old.pending) != (new.status, new.flagged, new.pending) BEGIN
    UPDATE counts SET records = records - 1, flagged = flagged - old.flagged, pending = pending - old.pending
    WHERE document = old.document AND status = old.status;
    INSERT INTO counts VALUES (new.document, new.status, 1, new.flagged, new.pending)
    ON CONFLICT DO UPDATE SET records = records + 1, flagged = flagged + new.flagged, pending = pending + new.pending;
END;
