from collections.abc import Iterator
from datetime import date

import duckdb
import pytest

from tez.table import Table, describe, parse_glossary

DEPOSITS = """
CREATE TABLE t (city VARCHAR, "Сумма, USD" DECIMAL(18, 2), due DECIMAL(18, 2), age BIGINT, sex BIGINT,
                opened DATE, closed TIMESTAMP, yr BIGINT, mo BIGINT, "Count" BIGINT, "{x} [b]" VARCHAR);
INSERT INTO t VALUES ('Nukus', 100.5, 1, 30, 1, '2024-01-15', '2024-02-01 10:00:00', 2024, 1, 1, '{0}'),
                     ('Xiva', 200, 2, 45, 2, '2024-02-15', '2024-03-01 11:00:00', 2023, 2, 2, 'b');
"""
GLOSSARY = """
units = { "Сумма, USD" = "USD", due = "USD" }
roles = { yr = "year", mo = "month", sex = "code", due = "amount", age = "rate" }
terms = [{ words = ["woman", "женщина", "ayol"], column = "sex", value = 2 }]
measures = [{ words = ["NPL"], formula = "sum [due] pct sum [Сумма, USD]" }]
bands = [{ words = ["generation"], column = "age", edges = [25, 60] }]
"""


@pytest.fixture(scope="session")
def deposits() -> Iterator[Table]:
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute(DEPOSITS)
        yield describe(connection, "deposits", parse_glossary(GLOSSARY), date(2024, 3, 10))
