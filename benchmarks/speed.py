"""Times Tez on a suite's questions, from a cold start, on a wide table, in a long talk and among many cases.

    python -m benchmarks.speed SUITE [--table NAME] [--baseline [--baseline-questions N]]

Each part runs alone in a fresh process, so that peak memory is its own. TEZ_THREADS sets the threads of
Tez and of the baseline, stock SmolLM2-1.7B-Instruct at Q4_K_M writing SQL.
"""

import argparse
import compileall
import csv
import math
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from itertools import count, cycle, islice, product
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import tez
from benchmarks.reading import peak_megabytes
from tez.cli import ANSWERED, HELD
from tez.memory import CaseStore, Tutor
from tez.memory.recall import Recollection
from tez.memory.shape import shape_of
from tez.plan.notation import parse_plan
from tez.reply import Option
from tez.scoring.cases import Case
from tez.scoring.suite import SuiteTable, find_tables
lazy from benchmarks.baseline import time_baseline
lazy from benchmarks.stock import stock_model

MIN_SPEED_UP, MAX_P95, MAX_MEGABYTES, MAX_COLD_ASK, MAX_HELP = 10, 0.5, 500, 1.5, 0.2
WIDE_COLUMNS, WIDE_ROWS, WIDE_QUESTIONS, TURNS = 300, 2_000, 20, 30
CASES, MAX_RECALL = 10_000, 0.02
_SHOWN_ROWS = 100
_WARM_UP = "how many rows"
_GOODS = (
    "wheat rice cotton sugar salt tea coffee milk butter cheese meat fish oil gas coal steel "
    "copper gold silver cement glass paper wood wool silk leather apple grape potato onion"
)
_FIGURES = "price cost weight volume export import stock profit tax discount"
_CONVERSATION = (
    "total balance by region",
    "only mortgages",
    "and in 2024?",
    "top 3",
    "by branch instead",
    "средняя ставка по продуктам",
    "а только в Бухаре?",
    "filiallar bo'yicha kreditlar soni",
    "faqat 90 kundan ko'p kechikkanlari",
    "which manager issued the most?",
)
_THRESHOLDS = range(10, 260, 10)
_CONFIRMED = (
    ("how many loans have days overdue over {}", "where [Days overdue] > {} count"),
    ("how many loans have a term under {}", "where [Term (months)] < {} count"),
    (
        "total balance by branch with days overdue over {}",
        "where [Days overdue] > {} by [Branch] sum [Balance (mln UZS)]",
    ),
    (
        "средняя ставка по продуктам, где остаток больше {}",
        "where [Balance (mln UZS)] > {} by [Product] avg [Interest rate (%)]",
    ),
    (
        "qoldiq {} dan katta kreditlar soni filiallar bo'yicha",
        "where [Balance (mln UZS)] > {} by [Branch] count",
    ),
)


def alone[Result](work: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    """The result of a fresh process, and its peak resident megabytes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result(), pool.submit(peak_megabytes).result()


def timed(session: tez.Session, question: str) -> float:
    """Until a screenful of rows, or a held answer's readings, can be shown."""
    started = time.perf_counter()
    list(islice(session.ask(question).rows, _SHOWN_ROWS))
    return time.perf_counter() - started


def warm_questions(tables: Sequence[SuiteTable], model: str | None) -> dict[str, float]:
    seconds = {}
    for table in tables:
        with tez.open(table.data, table.glossary, model=model) as session:
            session.ask(_WARM_UP)
            for case in table.cases:
                session.reset()
                for earlier in case.earlier:
                    session.ask(earlier)
                seconds[case.id] = timed(session, case.text)
    return seconds


def wide_table(folder: Path, model: str | None) -> tuple[float, list[float]]:
    """Seconds to open it and answer once with the model already loaded, then for each further question."""
    chance, path = random.Random(0), folder / "wide.csv"
    names = [f"{good} {figure}" for good, figure in product(_GOODS.split(), _FIGURES.split())][
        : WIDE_COLUMNS - 1
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = (
            [chance.choice(["North", "South", "East"]), *(chance.randrange(10**5) for _ in names)]
            for _ in range(WIDE_ROWS)
        )
        csv.writer(file).writerows([["Region", *names], *rows])
    with tez.open("sample", model=model) as session:
        session.ask(_WARM_UP)
    started, seconds = time.perf_counter(), []
    with tez.open(path, model=model) as session:
        session.ask(_WARM_UP)
        opening = time.perf_counter() - started
        forms = ("average {} by region", "highest {} in the North", "how many rows have {} over 5000")
        for form, name in zip(cycle(forms), chance.sample(names, WIDE_QUESTIONS)):
            session.reset()
            seconds.append(timed(session, form.format(name)))
    return opening, seconds


def conversation(model: str | None) -> list[float]:
    with tez.open("sample", model=model) as session:
        session.ask(_WARM_UP)
        return [timed(session, question) for question in islice(cycle(_CONVERSATION), TURNS)]


def store_cases(session: tez.Session, store: CaseStore) -> None:
    """As if each question had been confirmed on many days, which gives recall the most cases to weigh."""
    tutor = Tutor(session)
    for form, notation in _CONFIRMED:
        for number in _THRESHOLDS:
            held = tez.Reply("confirm", "en", form.format(number))
            tutor.confirm(held, Option(parse_plan(notation.format(number)), ""))
    confirmed = [(case, shape_of(session.link(case.question))) for case in tutor.cases()]
    earlier = (
        (case.model_copy(update={"recorded": case.recorded - timedelta(days)}), shape)
        for days in count(1)
        for case, shape in confirmed
    )
    store.add_all(list(islice(earlier, CASES - len(confirmed))))


def among_cases(folder: Path, model: str | None) -> dict[str, tuple[list[float], list[float]]]:
    """For each kind of question, its seconds, and the CPU seconds of finding its cases."""
    os.environ["TEZ_HOME"] = str(folder / "cases")
    questions = {
        "asked before": [form.format(number) for form, _ in _CONFIRMED for number in _THRESHOLDS[:2]],
        "with another number": [form.format(number) for form, _ in _CONFIRMED for number in (7, 8)],
        "unlike any": list(_CONVERSATION),
    }
    with tez.open("sample", model=model, memory=True) as session:
        store = CaseStore()
        store_cases(session, store)
        session.ask(_WARM_UP)

        def alone_in_conversation(question: str) -> float:
            session.reset()
            return timed(session, question)

        def recalling(question: str) -> float:
            recollection = Recollection(session, store, session.link(question), None)
            started = time.process_time()
            _ = recollection.matches
            return time.process_time() - started

        return {
            kind: (list(map(alone_in_conversation, asked)), list(map(recalling, asked)))
            for kind, asked in questions.items()
        }


def cold(arguments: Sequence[str], runs: int) -> float:
    """The median of new processes. A first one builds the model and fills the disk cache, uncounted."""
    compileall.compile_dir(Path(tez.__file__).parent, quiet=1)  # as installing it does
    seconds = []
    for _ in range(runs + 1):
        started = time.perf_counter()
        done = subprocess.run([sys.executable, "-m", "tez", *arguments], capture_output=True, check=False)
        seconds.append(time.perf_counter() - started)
        if done.returncode not in (ANSWERED, HELD):
            sys.exit(done.stderr.decode("utf-8"))
    return median(seconds[1:])


def baseline_file() -> Path:
    return stock_model("1.7B", "Q4_K_M")


def baseline_questions(model: Path, sample: Sequence[tuple[SuiteTable, Sequence[Case]]]) -> dict[str, float]:
    return time_baseline(model, sample)


def spread(seconds: Collection[float]) -> str:
    p95 = sorted(seconds)[math.ceil(0.95 * len(seconds)) - 1]
    return f"median {1000 * median(seconds):,.0f} ms, p95 {1000 * p95:,.0f} ms"


def compare(tables: Sequence[SuiteTable], own: dict[str, float], size: int) -> None:
    chosen = set(random.Random(0).sample(sorted(own), min(size, len(own))))
    sample = [(table, cases) for table in tables if (cases := [c for c in table.cases if c.id in chosen])]
    stock, megabytes = alone(baseline_questions, alone(baseline_file)[0], sample)
    same = [own[name] for name in stock]
    print(f"baseline, {len(stock)} questions: {spread(stock.values())}, peak {megabytes:,.0f} MB")
    print(
        f"Tez on the same: {spread(same)},"
        f" {median(stock.values()) / median(same):.1f} times faster at the median (target {MIN_SPEED_UP})"
    )


def report(options: argparse.Namespace, folder: Path) -> None:
    tables, model = find_tables(options.suite, options.table), options.model
    print(f"tez --help: {cold(['--help'], options.runs):.2f} s (target {MAX_HELP})")
    ask = ["ask", "sample", _CONVERSATION[0], *(["--model", model] if model else [])]
    print(f"cold tez ask: {cold(ask, options.runs):.2f} s (target {MAX_COLD_ASK})")
    own, megabytes = alone(warm_questions, tables, model)
    print(
        f"warm, {len(own)} questions: {spread(own.values())} (target {1000 * MAX_P95:.0f}),"
        f" peak {megabytes:,.0f} MB (target {MAX_MEGABYTES})"
    )
    (opening, seconds), megabytes = alone(wide_table, folder, model)
    print(
        f"{WIDE_COLUMNS} columns, {WIDE_ROWS:,} rows: first answer {opening:.2f} s,"
        f" then {spread(seconds)}, peak {megabytes:,.0f} MB"
    )
    seconds, megabytes = alone(conversation, model)
    lap = len(_CONVERSATION)
    print(
        f"{TURNS} turns: {spread(seconds)}; the first {lap} took {sum(seconds[:lap]):.2f} s"
        f" and the same {lap} at the end {sum(seconds[-lap:]):.2f} s, peak {megabytes:,.0f} MB"
    )
    for kind, (seconds, recalling) in alone(among_cases, folder, model)[0].items():
        print(
            f"{CASES:,} cases, a question {kind}: {spread(seconds)};"
            f" CPU time of recall: {spread(recalling)} (target {1000 * MAX_RECALL:.0f})"
        )
    if options.baseline:
        compare(tables, own, options.baseline_questions)


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--table", action="append", default=[], help="only this table; may be repeated")
    parser.add_argument("--model", help="as for tez ask")
    parser.add_argument("--runs", type=_positive, default=5, help="of each cold start")
    parser.add_argument("--baseline", action="store_true", help="downloads 3.4 GB and converts it, once")
    parser.add_argument("--baseline-questions", type=_positive, default=30, metavar="N")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.environ["TEZ_HOME"] = folder  # the analyst's confirmed questions would stand in for the model
        try:
            report(options, Path(folder))
        except tez.TezError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
