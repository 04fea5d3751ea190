from collections.abc import Iterator
from datetime import date

import duckdb
import pytest

from tez.table import Table, describe, parse_glossary

LOANS = """
CREATE TABLE t (City VARCHAR, Amount DECIMAL(18, 2), Rate DOUBLE, Age BIGINT, Issued DATE, Paid TIMESTAMP,
                Late VARCHAR, "Year" BIGINT, "Month" BIGINT, Note VARCHAR);
INSERT INTO t VALUES
  ('Nukus', 100.10, 0.3, 29, '2023-12-31', '2024-01-10 23:59:59', 'yes', 2023, 12, '50% off'),
  ('Andijon', 200.20, 0.1, 30, '2024-01-15', '2024-01-20 08:00:00', 'no', 2024, 1, '500 off'),
  ('Nukus', 300.30, 0.2, 49, '2024-01-31', '2024-01-31 12:00:00', 'no', 2024, 1, 'ОПЛАТА'),
  (NULL, 900.00, NULL, 50, '2024-02-29', NULL, 'yes', 2024, 2, NULL),
  ('Andijon', 300.30, 0.25, NULL, '2024-04-01', '2024-04-03 00:00:00', 'no', 2024, 4, 'a_b'),
  ('Buxoro', NULL, 0.0, 61, NULL, NULL, NULL, NULL, NULL, 'axb');
"""
GLOSSARY = """
[units]
Amount = "USD"
[roles]
Amount = "amount"
Late = "flag"
Year = "year"
Month = "month"
"""


@pytest.fixture(scope="session")
def loans() -> Iterator[Table]:
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute(LOANS)
        yield describe(connection, "loans", parse_glossary(GLOSSARY), date(2024, 2, 10))
