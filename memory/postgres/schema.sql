-- Version 1 of the server's side. Running it again, or twice at once, changes nothing.
begin isolation level read committed;
select pg_advisory_xact_lock(hashtext('dejavu schema'));

do $schema$ begin

if exists (select from pg_catalog.pg_tables where schemaname = 'dejavu' and tablename = 'version') then
    return;
end if;
-- "if not exists" would ask for a right that the owner of a ready-made schema may lack.
if not exists (select from pg_catalog.pg_namespace where nspname = 'dejavu') then
    create schema dejavu;
end if;

create table dejavu.version (version integer primary key);
insert into dejavu.version values (1);

-- Writers to a bank take turns by locking its row.
create table dejavu.banks (name text primary key);

-- The envelope is the event as a store encodes it, less the payload, which is null once erased.
create table dejavu.events (
    bank     text collate "C" not null,
    origin   bytea not null,
    seq      bigint not null,
    hash     bytea not null,
    subject  bytea not null,
    erasable boolean not null,
    envelope bytea not null,
    payload  bytea,
    primary key (bank, origin, seq, hash)
);

-- Each origin's last event, with the number of its events and the sum of their checksums.
create table dejavu.heads (
    bank     text collate "C" not null,
    origin   bytea not null,
    seq      bigint not null,
    hash     bytea not null,
    events   bigint not null,
    checksum bigint not null,
    primary key (bank, origin)
);

-- The payloads that must not be kept. An empty hash stands for all those of the subject.
create table dejavu.tombstones (
    bank    text collate "C" not null,
    subject bytea not null,
    hash    bytea not null,
    primary key (bank, subject, hash)
);

-- An event's checksum is the first four bytes of its hash.
create function dejavu.checksum(hash bytea) returns bigint language sql immutable as $$
    select get_byte(hash, 0)::bigint * 16777216 + get_byte(hash, 1) * 65536 + get_byte(hash, 2) * 256 + get_byte(hash, 3)
$$;

-- push stores events and tombstones, and returns how many of the events were new. It is one call so
-- that the bank is locked only once all has arrived: a client that stalls holds up nobody.
create function dejavu.push(
    the_bank text,
    origins bytea[], seqs bigint[], hashes bytea[], subjects bytea[], erasables boolean[], envelopes bytea[], payloads bytea[],
    erased_subjects bytea[], erased_hashes bytea[]
) returns bigint language plpgsql as $$
declare
    total bigint;
begin
    insert into dejavu.banks values (the_bank) on conflict do nothing;
    perform from dejavu.banks where name = the_bank for update;

    if cardinality(erased_subjects) > 0 then
        insert into dejavu.tombstones select the_bank, * from unnest(erased_subjects, erased_hashes) on conflict do nothing;
        update dejavu.events e set payload = null
        from unnest(erased_subjects, erased_hashes) t (subject, hash)
        where e.bank = the_bank and e.subject = t.subject and t.hash in ('', e.hash) and e.erasable and e.payload is not null;
    end if;

    with added as (
        insert into dejavu.events
        select the_bank, e.origin, e.seq, e.hash, e.subject, e.erasable, e.envelope,
            case when e.erasable and exists (
                select from dejavu.tombstones t where t.bank = the_bank and t.subject = e.subject and t.hash in ('', e.hash)
            ) then null else e.payload end
        from unnest(origins, seqs, hashes, subjects, erasables, envelopes, payloads)
            e (origin, seq, hash, subject, erasable, envelope, payload)
        on conflict do nothing
        returning origin, seq, hash
    ), advanced as (
        insert into dejavu.heads as h
        select the_bank, origin, max(seq), (array_agg(hash order by seq desc, hash desc))[1], count(*), sum(dejavu.checksum(hash))
        from added group by origin
        on conflict (bank, origin) do update set
            seq = greatest(h.seq, excluded.seq),
            hash = case when (excluded.seq, excluded.hash) > (h.seq, h.hash) then excluded.hash else h.hash end,
            events = h.events + excluded.events,
            checksum = h.checksum + excluded.checksum
    )
    select count(*) into total from added;
    return total;
end $$;

-- dejavu deletes nothing. When a person does, the heads follow, so that the replicas fill the hole.
create function dejavu.recount() returns trigger language plpgsql as $$
begin
    perform from dejavu.banks order by name for update;
    delete from dejavu.heads;
    insert into dejavu.heads
    select distinct on (bank, origin) bank, origin, seq, hash, count(*) over chain, sum(dejavu.checksum(hash)) over chain
    from dejavu.events window chain as (partition by bank, origin)
    order by bank, origin, seq desc, hash desc;
    return null;
end $$;
create trigger recount after delete or truncate on dejavu.events execute function dejavu.recount();

end $schema$;
commit;
