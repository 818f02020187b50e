-- Facts that were stored as wording, or inside colon strings, become fields.

-- Each label such as "goal:3:stall", "routine:2-4" or "idea:some-words", with the subject that it names.
CREATE TEMP TABLE subjects (label TEXT PRIMARY KEY, subject TEXT);
WITH labels(label) AS (
    SELECT topic FROM ledger UNION SELECT about FROM outbox UNION SELECT subject FROM attention
    UNION SELECT json_extract(detail, '$.topic') FROM tasks UNION SELECT json_extract(candidate, '$.topic') FROM leads
), halves AS (
    SELECT label, substr(label, 1, instr(label || ':', ':') - 1) AS kind,
        substr(label, instr(label || ':', ':') + 1) AS rest
    FROM labels WHERE label IS NOT NULL
), names AS (
    SELECT label, kind, substr(rest, 1, instr(rest || ':', ':') - 1) AS name FROM halves
)
INSERT INTO subjects SELECT label, CASE
    WHEN kind = 'routine' AND name GLOB '[0-9]*-[0-6]'
        THEN json_object('kind', kind, 'id', CAST(name AS INTEGER), 'part', substr(name, -1))
    WHEN kind = 'idea' OR name GLOB '*[^0-9]*' THEN json_object('kind', kind, 'id', 0, 'part', name)
    ELSE json_object('kind', kind, 'id', CAST(name AS INTEGER), 'part', '')
END FROM names;

ALTER TABLE ledger ADD COLUMN subject TEXT NOT NULL DEFAULT '{"kind":""}';
ALTER TABLE ledger ADD COLUMN alert TEXT;
ALTER TABLE ledger ADD COLUMN menu TEXT;
ALTER TABLE ledger ADD COLUMN is_result INTEGER NOT NULL DEFAULT 0;
UPDATE ledger SET subject = (SELECT subject FROM subjects WHERE label = topic), is_result = occasion GLOB 'result:*';
UPDATE ledger SET menu = '[' || substr(occasion, 13) || ']' WHERE occasion GLOB 'suggestions:*';
UPDATE ledger SET alert = (
    SELECT json_object(
        'reminder_id', json_extract(numbers, '$[0]'), 'version', json_extract(numbers, '$[1]'),
        'number', json_extract(numbers, '$[2]'),
        'due_at', strftime('%Y-%m-%dT%H:%M:%SZ', json_extract(numbers, '$[3]'), 'unixepoch')
    ) FROM (SELECT '[' || replace(substr(occasion, 10), ':', ',') || ']' AS numbers)
) WHERE kind = 'reminder' AND occasion GLOB 'reminder:*';

UPDATE outbox SET about = (SELECT subject FROM subjects WHERE label = about) WHERE about IS NOT NULL;
UPDATE attention SET subject = (SELECT s.subject FROM subjects AS s WHERE label = attention.subject);
UPDATE tasks SET detail = json_set(
    detail, '$.subject', json((SELECT subject FROM subjects WHERE label = json_extract(detail, '$.topic')))
);
UPDATE leads SET candidate = json_set(
    candidate,
    '$.subject', json((SELECT subject FROM subjects WHERE label = json_extract(candidate, '$.topic'))),
    '$.menu', json(iif(occasion GLOB 'suggestions:*', '[' || substr(occasion, 13) || ']', 'null')),
    '$.is_idea', json(iif(occasion GLOB 'idea:*', 'true', 'false')),
    '$.is_result', json(iif(occasion GLOB 'result:*', 'true', 'false')),
    '$.text.untrusted', json(iif(instr(candidate, '🔎') OR instr(candidate, '\n\nSources:'), 'true', 'false')),
    '$.rests_on', json((
        SELECT json_group_array(json_object(
            'kind', substr(value, 1, instr(value || ':', ':') - 1),
            'id', CAST(substr(value, instr(value || ':', ':') + 1) AS INTEGER)
        )) FROM json_each(candidate, '$.rests_on')
    ))
);
DROP TABLE subjects;

-- `untrusted` marks words from outside, such as a forward or a search result.
ALTER TABLE history ADD COLUMN forwarded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE history ADD COLUMN untrusted INTEGER NOT NULL DEFAULT 0;
UPDATE history SET untrusted = 1
    WHERE role = 'assistant' AND (instr(text, '🔎') OR instr(text, char(10, 10) || 'Sources:'));
UPDATE history SET forwarded = 1, untrusted = 1, text = substr(text, 39)
    WHERE role = 'user' AND substr(text, 1, 38) = '(Forwarded; someone else wrote this.) ';
INSERT INTO history_index (history_index) VALUES ('rebuild');
UPDATE outbox SET message = json_set(message, '$.text.untrusted', json('true')) WHERE instr(message, '🔎');

WITH reasons(sentence, code) AS (VALUES
    ('proactive is off', 'off'), ('quiet hours', 'quiet_hours'), ('a do-not-disturb window', 'do_not_disturb'),
    ('muted', 'muted'), ('you were in a calendar event', 'in_event'),
    ('an hour at which nudges were unwelcome', 'unwelcome_hour'), ('the hard daily limit', 'hard_limit'),
    ('the daily quota', 'daily_quota'), ('the hourly quota', 'hourly_quota'), ('the gap between nudges', 'gap'),
    ('the pause after a dismissal', 'dismissal'), ('you asked me to leave this alone', 'never'),
    ('the topic is cooling down', 'cool_down'), ('you have just heard of it', 'duplicate'),
    ('a reminder covers it', 'reminder'), ('the quota for one topic', 'topic_quota'),
    ('the last nudge on the topic got no answer', 'ignored'), ('the Planner saw no need', 'passed_over'),
    ('a background task took it over', 'handed_on'), ('it waited too long for the right moment', 'expired')
)
UPDATE holds SET layer = coalesce((SELECT code FROM reasons WHERE sentence = layer), 'passed_over');

-- The Planner's last decision was a sentence such as "nudge defer (the reason)".
UPDATE minds SET state = (
    SELECT json_object(
        'scanned_id', coalesce(json_extract(state, '$.noticed_id'), 0),
        'reviewed_id', coalesce(json_extract(state, '$.weighed_id'), 0),
        'asked_at', json(coalesce(json_extract(state, '$.asked_at'), '[]')),
        'diary_at', json(coalesce(json_extract(state, '$.beats_at'), '[]')),
        'offered_on', json_extract(state, '$.offered_on'),
        'decision', json(iif(instr(words, ' (') AND at IS NOT NULL, json_object(
            'action', replace(substr(words, 1, instr(words, ' (') - 1), ' ', '_'),
            'reason', substr(words, instr(words, ' (') + 2, length(words) - instr(words, ' (') - 2),
            'at', at
        ), 'null'))
    ) FROM (SELECT json_extract(state, '$.decision') AS words, json_extract(state, '$.decided_at') AS at)
);

-- A general step stands in where there is no plan. It was known by its title, in Undo's copies of goals too.
ALTER TABLE steps ADD COLUMN general INTEGER NOT NULL DEFAULT 0;
UPDATE steps SET general = 1
    WHERE title IN ('Work out what it takes and make a start', 'Do the main part', 'Check it over and finish');
UPDATE undo SET detail = replace(replace(replace(detail,
    '{"title":"Work out what it takes and make a start"', '{"general":true,"title":"Work out what it takes and make a start"'),
    '{"title":"Do the main part"', '{"general":true,"title":"Do the main part"'),
    '{"title":"Check it over and finish"', '{"general":true,"title":"Check it over and finish"')
WHERE kind = 'goals';

ALTER TABLE undo ADD COLUMN key TEXT;
CREATE INDEX undo_by_user ON undo (user_id, id);

-- What a memory said before it was edited, so that forgetting it finds the messages that gave those words too.
ALTER TABLE memories ADD COLUMN earlier_text TEXT NOT NULL DEFAULT '[]';
CREATE TRIGGER memory_edited AFTER UPDATE OF text ON memories BEGIN
    INSERT INTO memories_index (memories_index, rowid, user_id, text) VALUES ('delete', old.id, old.user_id, old.text);
    INSERT INTO memories_index (rowid, user_id, text) VALUES (new.id, new.user_id, new.text);
END;
