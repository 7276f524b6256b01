-- Small pages and a small cache make the B-tree split, merge and spill to the file.
PRAGMA page_size = 1024;
PRAGMA cache_size = 40;
PRAGMA synchronous = OFF;
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA foreign_keys = ON;

CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE UNIQUE, region INT,
  joined TEXT, profile TEXT, initial TEXT AS (upper(substr(name, 1, 1))));
CREATE TABLE sale(id INTEGER PRIMARY KEY, customer INT REFERENCES customer ON DELETE CASCADE,
  amount REAL CHECK (amount >= 0), quantity INT, note TEXT, data BLOB);
CREATE TABLE tally(region INT, kind TEXT, n INT, PRIMARY KEY (region, kind)) WITHOUT ROWID;
CREATE TRIGGER count_sale AFTER INSERT ON sale BEGIN
  INSERT INTO tally SELECT region, iif(new.quantity > 5, 'bulk', 'single'), 1
    FROM customer WHERE id = new.customer ON CONFLICT DO UPDATE SET n = n + 1;
END;

BEGIN;
WITH RECURSIVE r(i, x) AS (SELECT 1, 7 UNION ALL
  SELECT i + 1, (x * 1103515245 + 12345) % 2147483648 FROM r WHERE i < 500)
INSERT INTO customer SELECT i, char(97 + x % 26, 65 + x / 26 % 26, 224 + x % 20) || i, x / 7 % 9,
  date('2001-01-01', '+' || (x % 7000) || ' days'),
  json_object('score', x % 100, 'tags', json_array(x % 3, 't' || x % 5, x / 8.0)) FROM r;
WITH RECURSIVE r(i, x) AS (SELECT 1, 42 UNION ALL
  SELECT i + 1, (x * 1103515245 + 12345) % 2147483648 FROM r WHERE i < 6000)
INSERT INTO sale SELECT i, 1 + x / 16 % 500, x % 100000 / 4.0, x / 64 % 11,
  nullif(printf('%x-%.*c-%05d', x, x % 40, 'q', i), 'none'),
  CAST(iif(i % 97, hex(x), printf('%.*c', 3000, 'z')) AS BLOB) FROM r;
COMMIT;

CREATE INDEX sale_customer ON sale(customer, amount DESC);
CREATE INDEX sale_note ON sale(lower(note)) WHERE quantity > 2;
CREATE VIEW total AS SELECT c.id, c.name, c.region, sum(s.amount) AS spent, count(s.id) AS n
  FROM customer c LEFT JOIN sale s ON s.customer = c.id GROUP BY c.id;
ANALYZE;

SELECT * FROM tally;
SELECT * FROM total ORDER BY spent DESC, name LIMIT 25;
SELECT region, count(*), round(avg(spent), 3), min(name), max(n) FROM total GROUP BY 1 HAVING count(*) > 3;
SELECT name, rank() OVER w, lag(n) OVER w, ntile(7) OVER w,
  sum(n) OVER (w ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING)
  FROM total WINDOW w AS (PARTITION BY region ORDER BY spent, id) ORDER BY id LIMIT 40;
SELECT count(*), total(length(note)), count(DISTINCT quantity) FROM sale
  WHERE note LIKE '%a_-qq%' OR note GLOB '[1-3]*f-*7';
SELECT id, note FROM sale WHERE quantity > 2 AND lower(note) BETWEEN '2a' AND '2b' ORDER BY 1;
SELECT id FROM customer c WHERE EXISTS (SELECT 1 FROM sale WHERE customer = c.id AND amount > 24900)
  AND region IN (1, 3, 5) UNION SELECT quantity FROM sale EXCEPT SELECT 4 ORDER BY 1;
SELECT a.id, b.id FROM customer a FULL JOIN customer b ON a.joined = b.joined AND a.id < b.id
  WHERE a.id + b.id > 0 ORDER BY 1, 2;
SELECT initial, group_concat(id, ',' ORDER BY joined, id) FROM customer GROUP BY 1;
SELECT strftime('%Y %j %W', joined), julianday(joined), date(joined, 'start of month', 'weekday 3')
  FROM customer WHERE id % 50 = 0;
SELECT t.value, count(*), sum(profile ->> 'score') FROM customer, json_each(profile, '$.tags') t
  WHERE t.key < 2 GROUP BY 1;
SELECT json(jsonb_set(profile, '$.tags[#]', name)), json_patch(profile, '{"score":null}')
  FROM customer WHERE id < 6;
SELECT replace(note, 'qq', 'é'), instr(note, '-'), trim(note, '0123'), quote(substr(data, 2, 5)),
  unicode(note), printf('%,d %10.3e %-8s|', id * 1234567, amount, quantity), hex(unhex(hex(note)))
  FROM sale WHERE id % 600 = 0;
SELECT 9223372036854775807 + 1, -7 / 2, -7 % 3, 1 << 62, CAST('12.5e2x' AS REAL), 0x7fff;

SAVEPOINT undone;
UPDATE sale SET note = note || note, amount = amount + 1 WHERE id % 3 = 0;
DELETE FROM customer WHERE region = 2;
SELECT count(*), sum(amount), sum(length(note)) FROM sale;
ROLLBACK TO undone;
RELEASE undone;
DELETE FROM customer WHERE id % 4 = 1;
PRAGMA incremental_vacuum;
ALTER TABLE sale RENAME COLUMN note TO remark;
ALTER TABLE sale ADD COLUMN paid INT DEFAULT 0;
PRAGMA journal_mode = WAL;
UPDATE sale SET paid = n, data = zeroblob(n * 9) FROM total WHERE total.id = customer AND n > 13;
PRAGMA wal_checkpoint(TRUNCATE);
VACUUM;
REINDEX;
SELECT count(*), sum(amount), sum(paid), sum(length(data)), max(remark) FROM sale;
SELECT sql FROM sqlite_schema ORDER BY name;
PRAGMA foreign_key_check;
PRAGMA integrity_check;
