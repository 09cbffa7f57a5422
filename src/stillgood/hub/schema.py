"""The hub's tables and who may touch them. A released migration is never edited; a change is a new one.

Privileges go to every role and row-level security narrows them, so access is one row in `members`.
"""

MIGRATIONS = (
    """
    CREATE SCHEMA stillgood;
    CREATE TABLE stillgood.format (version integer NOT NULL);
    INSERT INTO stillgood.format VALUES (0);

    CREATE TABLE stillgood.repositories (name text PRIMARY KEY, marks text[] NOT NULL DEFAULT '{}');
    CREATE TABLE stillgood.members (
        member name,
        repository text REFERENCES stillgood.repositories ON DELETE CASCADE,
        PRIMARY KEY (member, repository)
    );
    CREATE TABLE stillgood.visits (
        repository text REFERENCES stillgood.repositories ON DELETE CASCADE,
        author name DEFAULT session_user,
        at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (repository, author)
    );
    CREATE TABLE stillgood.events (
        repository text REFERENCES stillgood.repositories ON DELETE CASCADE,
        author name DEFAULT session_user,
        id text CHECK (id ~ '^[0-9a-f]{24}$'),
        kind text NOT NULL CHECK (length(kind) <= 40),
        session text NOT NULL DEFAULT '' CHECK (length(session) <= 200),
        client text NOT NULL DEFAULT '' CHECK (length(client) <= 200),
        branch text NOT NULL DEFAULT '' CHECK (length(branch) <= 300),
        at double precision NOT NULL DEFAULT 0,
        text text NOT NULL DEFAULT '' CHECK (octet_length(text) <= 32768),
        data jsonb NOT NULL DEFAULT '{}' CHECK (octet_length(data::text) <= 262144),
        terms tsvector NOT NULL DEFAULT '',
        is_corrected boolean NOT NULL DEFAULT false,
        written_by xid8 NOT NULL DEFAULT pg_current_xact_id(),
        number bigint GENERATED ALWAYS AS IDENTITY,
        PRIMARY KEY (repository, author, id)
    );
    CREATE INDEX events_by_transaction ON stillgood.events (repository, written_by, number);
    CREATE INDEX events_by_terms ON stillgood.events USING gin (terms);
    CREATE TABLE stillgood.claims (
        repository text REFERENCES stillgood.repositories ON DELETE CASCADE,
        task text CHECK (length(task) <= 300),
        step text CHECK (length(step) <= 300),
        author name NOT NULL DEFAULT session_user,
        clone text NOT NULL CHECK (length(clone) <= 300),
        holder text NOT NULL CHECK (length(holder) <= 300),
        until timestamptz NOT NULL,
        PRIMARY KEY (repository, task, step)
    );

    CREATE FUNCTION stillgood.is_admin() RETURNS boolean LANGUAGE sql STABLE AS $$
        SELECT pg_has_role(session_user, nspowner, 'USAGE')
        FROM pg_catalog.pg_namespace WHERE nspname = 'stillgood'
    $$;
    CREATE FUNCTION stillgood.my_repositories() RETURNS SETOF text
    LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$ BEGIN
        IF stillgood.is_admin() THEN
            RETURN QUERY SELECT name FROM stillgood.repositories;
        ELSE
            RETURN QUERY SELECT repository FROM stillgood.members WHERE member = ANY (
                ARRAY(SELECT rolname FROM pg_roles WHERE pg_has_role(session_user, oid, 'USAGE')));
        END IF;
    END $$;
    -- Under row-level security PostgreSQL uses no text index, so this checks the membership itself.
    CREATE FUNCTION stillgood.matching(
        within text, query tsquery = NULL, path text = '', kinds text[] = '{}',
        earliest float = '-Infinity', latest float = 'Infinity'
    ) RETURNS SETOF stillgood.events
    LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$ BEGIN
        IF within IN (SELECT stillgood.my_repositories()) THEN
            RETURN QUERY SELECT * FROM stillgood.events
            WHERE repository = within AND kind != 'forgotten' AND (query IS NULL OR terms @@ query)
            AND (kinds = '{}' OR kind = ANY (kinds)) AND at >= earliest AND at < latest
            AND (path = '' OR data -> 'files' ? path OR jsonb_path_exists(
                data, '$.files[*] ? (@ starts with $folder)', jsonb_build_object('folder', path || '/')))
            ORDER BY at DESC LIMIT 2000;
        END IF;
    END $$;

    ALTER TABLE stillgood.format ENABLE ROW LEVEL SECURITY;
    ALTER TABLE stillgood.repositories ENABLE ROW LEVEL SECURITY;
    ALTER TABLE stillgood.members ENABLE ROW LEVEL SECURITY;
    ALTER TABLE stillgood.visits ENABLE ROW LEVEL SECURITY;
    ALTER TABLE stillgood.events ENABLE ROW LEVEL SECURITY;
    ALTER TABLE stillgood.claims ENABLE ROW LEVEL SECURITY;

    CREATE POLICY reading ON stillgood.format FOR SELECT USING (EXISTS (SELECT stillgood.my_repositories()));
    CREATE POLICY reading ON stillgood.repositories FOR SELECT
        USING (name IN (SELECT stillgood.my_repositories()));
    CREATE POLICY reading ON stillgood.members FOR SELECT
        USING (repository IN (SELECT stillgood.my_repositories()));
    CREATE POLICY membership ON stillgood.visits USING (repository IN (SELECT stillgood.my_repositories()));
    CREATE POLICY membership ON stillgood.events USING (repository IN (SELECT stillgood.my_repositories()));
    CREATE POLICY membership ON stillgood.claims USING (repository IN (SELECT stillgood.my_repositories()));

    CREATE POLICY adding ON stillgood.visits AS RESTRICTIVE FOR INSERT WITH CHECK (author = session_user);
    CREATE POLICY changing ON stillgood.visits AS RESTRICTIVE FOR UPDATE USING (author = session_user);
    CREATE POLICY adding ON stillgood.events AS RESTRICTIVE FOR INSERT
        WITH CHECK (author = session_user AND written_by = pg_current_xact_id());
    CREATE POLICY changing ON stillgood.events AS RESTRICTIVE FOR UPDATE
        USING (author = session_user AND kind != 'forgotten')
        WITH CHECK (author = session_user AND written_by = pg_current_xact_id());
    CREATE POLICY adding ON stillgood.claims AS RESTRICTIVE FOR INSERT
        WITH CHECK (author = session_user AND until <= now() + interval '7 days');
    CREATE POLICY changing ON stillgood.claims AS RESTRICTIVE FOR UPDATE
        USING (author = session_user OR until <= now())
        WITH CHECK (author = session_user AND until <= now() + interval '7 days');
    CREATE POLICY releasing ON stillgood.claims AS RESTRICTIVE FOR DELETE USING (author = session_user);

    GRANT USAGE ON SCHEMA stillgood TO PUBLIC;
    GRANT SELECT ON ALL TABLES IN SCHEMA stillgood TO PUBLIC;
    GRANT INSERT, UPDATE ON stillgood.visits, stillgood.claims TO PUBLIC;
    GRANT DELETE ON stillgood.claims TO PUBLIC;
    GRANT INSERT (repository, author, id, kind, session, client, branch, at, text, data, terms, is_corrected),
        UPDATE (kind, session, client, branch, at, text, data, terms, is_corrected, written_by)
        ON stillgood.events TO PUBLIC;
    """,
)
