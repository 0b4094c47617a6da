CREATE TABLE records (
    id       TEXT NOT NULL,
    document TEXT NOT NULL,
    entries  INTEGER NOT NULL,
    status   TEXT NOT NULL,
    body     TEXT NOT NULL,
    PRIMARY KEY (id, document)
) STRICT;

CREATE TABLE entries (
    id       TEXT NOT NULL,
    document TEXT NOT NULL,
    number   INTEGER NOT NULL,
    summary  TEXT NOT NULL,
    data     TEXT,
    PRIMARY KEY (id, document, number)
) STRICT;

CREATE TABLE sources (
    id       TEXT NOT NULL,
    document TEXT NOT NULL,
    source   TEXT NOT NULL,
    PRIMARY KEY (id, document)
) STRICT;

CREATE TABLE leases (
    id       TEXT NOT NULL,
    document TEXT NOT NULL,
    holder   TEXT NOT NULL,
    expires  INTEGER NOT NULL, -- milliseconds since 1970
    PRIMARY KEY (id, document)
) STRICT, WITHOUT ROWID;
