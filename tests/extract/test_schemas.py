"""Where definitions start and end in the dialects of SQL, and the docs of those in schemas."""

import pytest

from extract.outlines import checked_outline

# Each definition is given as its name, its first line and its last.
SCRIPTS = {
    "transact.sql": (
        """CREATE TABLE [dbo].[Guest List] ([Id] INT NOT NULL) ON [PRIMARY]
GO
CREATE OR ALTER PROC [dbo].[Find] @Id AS INT WITH EXECUTE AS OWNER AS
BEGIN TRAN
CREATE TABLE #found (Id INT); SELECT 'C:\\';
COMMIT
go -- done
ALTER FUNCTION dbo.Count() RETURNS TABLE AS
RETURN (SELECT 1 AS n)
GO
CREATE TRIGGER Audit ON dbo.Guest AFTER INSERT AS
PRINT 1;
PRINT 2""",
        "Guest List 1 1, Find 3 6, Count 8 9, Audit 11 13",
    ),
    "transact-without-go.sql": (
        """CREATE PROCEDURE Find AS BEGIN
  IF 1 = 1 BEGIN BEGIN TRANSACTION; COMMIT END
  IF 2 = 2 SELECT CASE WHEN 1 = 1 THEN 2 END
END
CREATE TABLE Guest (Id INT)
CREATE PROCEDURE Evict AS
SET NOCOUNT ON;
DELETE FROM Guest;
CREATE VIEW Rooms AS SELECT CASE WHEN 1 = 1 THEN 2 END
  FROM Guest""",
        "Find 1 4, Guest 5 5, Evict 6 8, Rooms 9 10",
    ),
    "my.sql": (
        """DELIMITER $$
CREATE DEFINER=`root`@`%` PROCEDURE `shop`.`pay`(IN n INT) # it's paid
main: BEGIN
  IF n THEN SELECT 'it\\'s'; END IF;
END main$$
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`a`@`b`*/ /*!50003 TRIGGER stamp BEFORE INSERT ON t
FOR EACH ROW SET NEW.a = 1 */;;
DELIMITER ;
CREATE FUNCTION x$lacks(a INT) RETURNS INT RETURN a IS NULL;
INSERT INTO t VALUES (1);
CREATE TABLE `carts` (id INT) ENGINE=InnoDB;""",
        "pay 2 5, stamp 7 8, x$lacks 10 10, carts 12 12",
    ),
    "till.pkb": (
        """CREATE OR REPLACE EDITIONABLE PACKAGE BODY shop.till IS
  PROCEDURE note(a VARCHAR2);
  FUNCTION total RETURN NUMBER AS
    n NUMBER := CASE WHEN a THEN 1 END;
    PROCEDURE inner IS BEGIN NULL; END;
  BEGIN
    LOOP CASE n WHEN 1 THEN note(q'[it's]'); END CASE; END LOOP;
  END total;
BEGIN
  NULL;
END till;
/
CREATE TRIGGER stamp BEFORE INSERT ON t REFERENCING NEW AS n FOR EACH ROW
DECLARE a NUMBER;
BEGIN NULL; END;
/""",
        "till 1 11, till.note 2 2, till.total 3 8, till.total.inner 5 5, stamp 13 15",
    ),
    "oracle.sql": (
        "CREATE PROCEDURE &owner..pay IS\nBEGIN NULL; END;\nCREATE TABLE ${shop}.carts (id INT)\n/\n"
        "CREATE TRIGGER stamp FOR INSERT ON t COMPOUND TRIGGER\nAFTER STATEMENT IS BEGIN NULL; END AFTER STATEMENT;\n"
        "END stamp;\n/",
        "pay 1 2, carts 3 3, stamp 5 7",
    ),
    "till.pks": ("PACKAGE till AS\n  FUNCTION total RETURN NUMBER;\nEND;\n", "till 1 3, till.total 2 2"),
    "postgres.sql": (
        """CREATE TRIGGER stamp AFTER INSERT ON t REFERENCING NEW TABLE AS n
  EXECUTE FUNCTION stamp();
COPY t (a) FROM stdin;
it's
\\.
CREATE FUNCTION one() RETURNS int BEGIN ATOMIC
  SELECT 1;
END;
DO $$ BEGIN END $$;
CREATE FUNCTION two() RETURNS int[] AS 'select 2;'
  LANGUAGE sql;
SELECT 1;""",
        "stamp 1 2, one 6 8, two 10 11",
    ),
}


@pytest.mark.parametrize("path", SCRIPTS)
def test_ranges_in_sql(path):
    text, expected = SCRIPTS[path]
    found = checked_outline(path, text).definitions
    assert ", ".join(f"{each.name} {each.start_line} {each.end_line}" for each in found) == expected


@pytest.mark.parametrize(
    ("path", "text", "name", "lines"),
    [
        ("a.sql", "-- Pays.\nCREATE PROC pay AS SELECT 1", "pay", (1, 1)),
        ("a.tf", '# The image.\ndata "aws_ami" "ubuntu" {\n}\n', "data.aws_ami.ubuntu", (1, 1)),
        ("a.tf", 'variable "zone" {\n  description = "Where."\n}\n', "var.zone", (2, 2)),
        ("a.proto", "message A {\n  // In grams.\n  int32 weight = 1;\n}\n// Sent.\nmessage B {}\n", "B", (5, 5)),
        (
            "a.graphql",
            '"""\nSent.\n"""\ntype A {\n  "Heavy."\n  b: Int\n  c("An argument." d: Int): Int\n}\n',
            "A",
            (1, 3),
        ),
    ],
)
def test_docs(path, text, name, lines):
    [found] = [each for each in checked_outline(path, text).definitions if each.name == name]
    assert (found.doc_start, found.doc_end) == lines
