"""Times opening a large CSV and a large workbook against DuckDB's and calamine's own reads.

    python -m benchmarks.reading [--rows 1000000 10000000] [--sheet-rows 200000]

Each figure comes from a fresh process, so that peak memory is that of one read.
"""

import argparse
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
lazy import resource

import duckdb
import xlsxwriter
from python_calamine import CalamineWorkbook

from tez.reading import open_table

NAMES = 900_000
MAX_CSV_RATIO, MAX_SHEET_RATIO, MAX_MEGABYTES = 3, 2, 2_000


def payments(rows: int) -> duckdb.DuckDBPyRelation:
    relation = duckdb.sql(
        f"""SELECT i + 1 AS id,
            DATE '2022-01-01' + (hash(i, 1) % 1400)::INT AS date,
            'Client ' || upper(left(md5((i * 7919 % {NAMES})::VARCHAR), 12)) AS client,
            'Region ' || hash(i, 2) % 14 AS region,
            ['card', 'cash', 'transfer'][(hash(i, 3) % 3)::INT + 1] AS channel,
            hash(i, 4) % 50 + 1 AS quantity,
            (hash(i, 5) % 100000000 / 100)::DECIMAL(12, 2) AS amount
        FROM range({rows}) numbers(i)"""
    )
    assert relation is not None
    return relation


def write_csv(path: Path, rows: int) -> None:
    payments(rows).write_csv(str(path))


def write_workbook(path: Path, rows: int) -> None:
    data = payments(rows)
    with xlsxwriter.Workbook(path, {"default_date_format": "dd.mm.yyyy"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([data.columns, *data.fetchall()]):
            sheet.write_row(number, 0, row)


def with_tez(path: Path) -> None:
    open_table(path).connection.execute("SELECT sum(amount) FROM t").fetchall()


def with_duckdb(path: Path) -> None:
    duckdb.connect().execute("CREATE TABLE t AS FROM read_csv(?)", [str(path)])


def with_calamine(path: Path) -> None:
    CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(read: Callable[[Path], None], path: Path) -> tuple[float, float, float]:
    clock, processor = time.perf_counter(), time.process_time()
    read(path)
    return time.perf_counter() - clock, time.process_time() - processor, peak_megabytes()


def compare(
    path: Path, rows: int, write: Callable[[Path, int], None], baseline: Callable[[Path], None], limit: int
) -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        pool.submit(write, path, rows).result()
        base_seconds, base_processor, _ = pool.submit(measure, baseline, path).result()
        seconds, processor, megabytes = pool.submit(measure, with_tez, path).result()
    print(
        f"{path.suffix[1:]}, {rows:,} rows: {seconds:.2f} s against {base_seconds:.2f} s,"
        f" {seconds / base_seconds:.1f} times (target {limit}; {processor / base_processor:.1f} in CPU time),"
        f" peak {megabytes:,.0f} MB (target {MAX_MEGABYTES:,})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="*", default=[1_000_000, 10_000_000])
    parser.add_argument("--sheet-rows", type=int, nargs="*", default=[200_000])
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        for rows in options.rows:
            compare(Path(folder, "payments.csv"), rows, write_csv, with_duckdb, MAX_CSV_RATIO)
        for rows in options.sheet_rows:
            compare(Path(folder, "payments.xlsx"), rows, write_workbook, with_calamine, MAX_SHEET_RATIO)


if __name__ == "__main__":
    main()
