import hashlib
import sqlite3
from contextlib import closing

from harness.binary import ROOT, run

# As c20e757 stored them: a clip that a reviewer accepted, a rejected one, one that waits, and one imported as reviewed.
ROWS = """
INSERT INTO campaign VALUES (1, 'corpus', 'salt', NULL, NULL, 'rules', 0.004, 500, 5000, NULL);
INSERT INTO words VALUES ('yes', 'yes', 0);
INSERT INTO spellings VALUES ('yes', 'yes');
INSERT INTO terms VALUES ('v1', 'The terms.', 'CC BY 4.0');
INSERT INTO speakers VALUES ('0a7c2a8d', 'receipt', NULL, NULL);
INSERT INTO links VALUES ('link', 'token', 'reviewer', 'Reviewer', 1, NULL, NULL);
INSERT INTO clips VALUES
  ('a', '0a7c2a8d', 'yes-0', 'yes', 'v1', '{}', 1, 'page', 'a', 'ogg', 9000, 1500, 400, 0.1, 'a', NULL,
   'type', 'Yes!', 'yes', 'link', 'tab', NULL, 'accepted', 0),
  ('b', '0a7c2a8d', 'yes-1', 'yes', 'v1', '{}', 2, 'page', 'b', 'ogg', 9000, 1500, 400, 0.1, 'b', NULL,
   'type', 'no', 'no', 'link', 'tab', NULL, 'wrong_word', NULL),
  ('c', '0a7c2a8d', 'yes-2', 'yes', 'v1', '{}', 3, 'page', 'c', 'ogg', 9000, 1500, 400, 0.1, 'c', NULL,
   NULL, NULL, NULL, NULL, NULL, NULL, 'waiting', NULL),
  ('d', '0a7c2a8d', 'yes-3', 'yes', 'v1', '{}', 4, 'import', 'd', 'ogg', 9000, 1500, 400, 0.1, 'd', NULL,
   'elsewhere', 'yes', 'yes', NULL, NULL, NULL, 'accepted', 1);
"""


def test_a_database_of_migration_0002_keeps_its_clips_and_answers(tmp_path):
    with closing(sqlite3.connect(tmp_path / "sayso.db", isolation_level=None)) as database:
        database.execute(
            "CREATE TABLE _sqlx_migrations (version BIGINT PRIMARY KEY, description TEXT,"
            " installed_on TIMESTAMP DEFAULT CURRENT_TIMESTAMP, success BOOLEAN, checksum BLOB, execution_time BIGINT)"
        )
        for version, file in enumerate(sorted(ROOT.glob("crates/corpus/migrations/000[12]_*")), 1):
            database.executescript(file.read_text())
            checksum = hashlib.sha384(file.read_bytes()).digest()
            database.execute("INSERT INTO _sqlx_migrations VALUES (?, '', 0, 1, ?, 0)", (version, checksum))
        database.executescript(ROWS)

        run("status", "--data", tmp_path)

        assert database.execute("SELECT id, verdict, number FROM clips ORDER BY id").fetchall() == [
            ("a", "accepted", 0),
            ("b", "wrong_word", None),
            ("c", "waiting", None),
            ("d", "accepted", 1),
        ]
        answers = database.execute("SELECT clip, reviewer, heard, is_right FROM answers ORDER BY clip").fetchall()
        assert answers == [("a", "link", "Yes!", 1), ("b", "link", "no", 0)]
