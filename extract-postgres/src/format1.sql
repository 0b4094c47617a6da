-- What a caller wrote is bytea: text cannot hold NUL, and depends on the database's encoding and collation.

CREATE TABLE extract_format (format integer NOT NULL);
INSERT INTO extract_format VALUES (0);

CREATE TABLE extract_records (
    record         bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    id             bytea NOT NULL,
    document       bytea NOT NULL,
    entries        bigint NOT NULL,
    status         text COLLATE "C" NOT NULL,
    body           bytea NOT NULL,
    -- The key index. The definition is empty while the record is unindexed.
    key_definition text COLLATE "C" NOT NULL,
    current_key    text COLLATE "C",
    held_key       text COLLATE "C",
    held_since     text, -- timestamptz would lose the nanoseconds
    -- The outbox. A record's events are in its body.
    stream         text COLLATE "C",
    pending        bigint NOT NULL,
    pending_since  bigint, -- microseconds since 1970
    -- The catalog.
    flagged        boolean NOT NULL,
    cataloged      boolean NOT NULL,
    PRIMARY KEY (id, document)
);
CREATE INDEX extract_records_by_status ON extract_records (status, id, document);
CREATE INDEX extract_records_flagged ON extract_records (status, id, document) WHERE flagged;
CREATE INDEX extract_records_uncataloged ON extract_records (document) WHERE NOT cataloged;
CREATE INDEX extract_records_by_key_definition ON extract_records (document, key_definition);
CREATE INDEX extract_records_by_current_key ON extract_records (current_key) WHERE current_key IS NOT NULL;
CREATE INDEX extract_records_by_held_key ON extract_records (held_key) WHERE held_key IS NOT NULL;
CREATE INDEX extract_records_by_stream ON extract_records (stream) WHERE stream IS NOT NULL;
CREATE INDEX extract_records_pending ON extract_records (pending_since, id, document) WHERE pending_since IS NOT NULL;

CREATE TABLE extract_entries (
    record  bigint NOT NULL,
    number  bigint NOT NULL,
    summary bytea NOT NULL,
    data    bytea,
    PRIMARY KEY (record, number)
);

CREATE TABLE extract_sources (
    record bigint PRIMARY KEY,
    source bytea NOT NULL
);

CREATE TABLE extract_files (
    hash  text COLLATE "C" PRIMARY KEY,
    bytes bytea NOT NULL
);

CREATE TABLE extract_record_files (
    record bigint NOT NULL,
    hash   text COLLATE "C" NOT NULL,
    PRIMARY KEY (record, hash)
);
CREATE INDEX extract_record_files_by_hash ON extract_record_files (hash);

CREATE TABLE extract_leases (
    id       bytea NOT NULL,
    document bytea NOT NULL,
    holder   bytea NOT NULL,
    expires  timestamptz NOT NULL,
    PRIMARY KEY (id, document)
);

CREATE TABLE extract_words (
    record bigint PRIMARY KEY,
    words  bytea[] NOT NULL
);
-- Each search reads the whole list of the words that wait to be indexed, so it is kept short.
CREATE INDEX extract_words_by_word ON extract_words USING gin (words) WITH (gin_pending_list_limit = 512);

-- The planner's statistics hold samples of a column, which would outlive an erasure.
ALTER TABLE extract_records
    ALTER body SET STATISTICS 0, ALTER current_key SET STATISTICS 0, ALTER held_key SET STATISTICS 0;
ALTER TABLE extract_entries ALTER data SET STATISTICS 0;
ALTER TABLE extract_sources ALTER source SET STATISTICS 0;
ALTER TABLE extract_files ALTER bytes SET STATISTICS 0;
ALTER TABLE extract_words ALTER words SET STATISTICS 0;

-- Running totals, so that counting reads no records. They are split into shards, so that writers seldom meet.
CREATE TABLE extract_counts (
    document bytea NOT NULL,
    status   text COLLATE "C" NOT NULL,
    shard    bigint NOT NULL,
    records  bigint NOT NULL,
    flagged  bigint NOT NULL,
    pending  bigint NOT NULL,
    PRIMARY KEY (document, status, shard)
) WITH (fillfactor = 50);

CREATE FUNCTION extract_count() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- Every writer locks its rows in the order of their statuses, so no two wait for each other.
    INSERT INTO extract_counts AS total
    SELECT document, status, record % 16, sum(sign), sum(sign * flagged::int), sum(sign * pending)
    FROM (VALUES (-1, OLD.record, OLD.document, OLD.status, OLD.flagged, OLD.pending),
                 (1, NEW.record, NEW.document, NEW.status, NEW.flagged, NEW.pending))
         AS change (sign, record, document, status, flagged, pending)
    WHERE record IS NOT NULL GROUP BY 1, 2, 3 ORDER BY 2
    ON CONFLICT (document, status, shard) DO UPDATE SET records = total.records + excluded.records,
        flagged = total.flagged + excluded.flagged, pending = total.pending + excluded.pending;
    RETURN NULL;
END $$;

-- It runs within COMMIT, so a client that stalls holds no lock on a total.
CREATE CONSTRAINT TRIGGER extract_count AFTER INSERT OR DELETE OR UPDATE OF status, flagged, pending ON extract_records
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION extract_count();
