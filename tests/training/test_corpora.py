import json

import pytest

from tez.engine import run_plan
from tez.plan.notation import parse_plan
from tez.training.corpora import load_corpora, sql_to_notation
from tez.training.invented import Written

KINDS = {"Name": "text", "City": "text", "Pay": "number", "Born": "year", "Hired": "date"}


@pytest.mark.parametrize(
    ("sql", "notation"),
    [
        ("SELECT * FROM t", "all"),
        ("SELECT name FROM t WHERE Born < 1990", "where [Born] < @1990 show [Name]"),
        ("SELECT count(*) FROM t WHERE City = 'A' OR City = 'B'", 'where [City] = "A" "B" count'),
        ("SELECT DISTINCT City FROM t WHERE Name NOT LIKE '%x%'", 'where [Name] lacks "x" unique [City]'),
        ("SELECT Name FROM t ORDER BY Pay DESC LIMIT 3", "top 3 [Pay] show [Name]"),
        ("SELECT Pay FROM t ORDER BY Pay LIMIT 1", "min [Pay]"),
        (
            "SELECT City, avg(Pay) FROM t GROUP BY 1 HAVING count(*) > 2 ORDER BY 2",
            "by [City] avg [Pay] count where #2 > 2 asc #1",
        ),
        (
            "SELECT * FROM t WHERE Hired >= '2020-03-01' AND Pay > (SELECT avg(Pay) FROM t)",
            "where [Pay] > avg [Pay] where [Hired] >= @2020-03-01",
        ),
        ("SELECT rank() OVER (ORDER BY Pay) FROM t", None),
        ("SELECT * FROM t WHERE City IN (SELECT Name FROM t)", None),
    ],
)
def test_sql_is_spelled_as_a_plan(sql, notation):
    assert sql_to_notation(sql, KINDS) == notation


def test_lines_get_a_table_with_their_values_and_wrong_labels_are_dropped(tmp_path):
    first = "How many live in Nukus?"
    lines = [
        (first, "SELECT count(*) FROM t WHERE City = 'NUKUS'", []),
        ("and their names?", "SELECT Name FROM t WHERE City = 'NUKUS'", [first]),
        ("and their pay?", "SELECT Pay FROM t", ["A question that is not in the file"]),
        ("Who lives in Termez?", "SELECT Name FROM t WHERE City = 'Khiva'", []),
    ]
    columns = [{"name": name, "type": KINDS[name]} for name in ("Name", "City", "Pay")]
    shared = {"language": "en", "table": "staff", "columns": columns, "source": "sparc_train/firm"}
    records = [json.dumps({**shared, "text": text, "sql": sql, "earlier": past}) for text, sql, past in lines]
    (tmp_path / "lines.jsonl").write_text("\n".join(records), encoding="utf-8")

    [(table, questions)] = load_corpora(tmp_path, seed=1)

    counted = 'where [City] = "Nukus" count'
    assert questions == [
        Written(first, counted),
        Written("and their names?", 'where [City] = "Nukus" show [Name]', counted),
    ]
    assert len(run_plan(parse_plan(questions[1].notation), table).rows) > 0
    table.close()
