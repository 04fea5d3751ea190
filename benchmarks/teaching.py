"""Plays an analyst who teaches and confirms whenever Tez holds an answer, then asks again in other words.

    python -m benchmarks.teaching SUITE [--table NAME] [--verbose]

Tez starts without the table's glossary, which stands for what the analyst knows. The gold answer
stands for their judgement of a reading. Follow-ups are left out.
"""

import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import click

import tez
from tez.engine import run_plan
from tez.language import fold
from tez.link import Linker, Links, Literal
from tez.memory import Lesson, Tutor
from tez.memory.lessons import with_lesson
from tez.scoring.cases import Case
from tez.scoring.gold import Gold
from tez.scoring.judge import Rows, matches
from tez.scoring.suite import SuiteTable, find_tables
from tez.table import Glossary, Table, load_glossary, parse_glossary

REWORDINGS = {
    "en": "could you please tell me {}",
    "ru": "покажи, пожалуйста, {}",
    "uz_latin": "iltimos, menga {}",
    "uz_cyrillic": "илтимос, менга {}",
}
HELPED = ("taught", "confirmed", "confirmed among further readings", "confirmed after a wrong answer")
_DIGITS = re.compile(r"\d+")
_SQL_NUMBER = re.compile(r"(?<![\w.'-])\d+(?:\.\d+)?(?![\w.'-])")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class Judge:
    def __init__(self, gold: Gold, table: Table) -> None:
        self._gold, self._table = gold, table

    def is_right(self, rows: Rows, case: Case) -> bool:
        return any(matches(list(rows), gold, case.ordered) for gold in self._gold.answers(case, self._table))

    def has_answer(self, case: Case) -> bool:
        results = self._gold.answers(case, self._table)
        return all(any(cell for row in rows for cell in row) for rows in results)

    def outcome(self, session: tez.Session, case: Case) -> str:
        reply = ask_alone(session, case)
        return "held" if reply.status != "answer" else "right" if self.is_right(reply.rows, case) else "wrong"


def ask_alone(session: tez.Session, case: Case) -> tez.Reply:
    session.reset()
    return session.ask(case.text)


def lessons_in(glossary: Glossary) -> Iterator[Lesson]:
    yield from (Lesson(word, name) for name, words in glossary.columns.items() for word in words)
    yield from (Lesson(word, t.column, t.value, t.op) for t in glossary.terms for word in t.words)
    yield from (Lesson(word, formula=each.formula) for each in glossary.measures for word in each.words)


def explained(links: Links) -> set[str]:
    spans = [each.tokens for each in links.mentions if each.is_sure]
    spans += [each.tokens for each in links.literals if not each.near and not each.partial]
    return {links.phrase.tokens[index].text for span in spans for index in span}


def help_tez(session: tez.Session, case: Case, known: dict[Lesson, Linker], judge: Judge) -> str:
    """Teaches each word that Tez lacks, then confirms the right reading, after rejecting wrong ones once."""
    tutor, reply = Tutor(session), ask_alone(session, case)
    for lesson, linker in known.items():
        if reply.status != "answer" and explained(linker.link(case.text)) - explained(
            session.link(case.text)
        ):
            tutor.teach(lesson)
    reply = ask_alone(session, case)
    if reply.status == "answer" and judge.is_right(reply.rows, case):
        return "taught"
    if confirm_right_reading(tutor, reply, case, judge):
        return "confirmed"
    is_wrong = reply.status == "answer"
    _ = tutor.mark(reply, right=False) if is_wrong else tutor.refuse(reply)
    if confirm_right_reading(tutor, ask_alone(session, case), case, judge):
        return "confirmed after a wrong answer" if is_wrong else "confirmed among further readings"
    return "wrong after teaching" if is_wrong else "no right reading offered"


def confirm_right_reading(tutor: Tutor, reply: tez.Reply, case: Case, judge: Judge) -> bool:
    for option in reply.options:
        if judge.is_right(run_plan(option.plan, tutor.session.table).rows, case):
            tutor.confirm(reply, option, always=True)
            return True
    return False


def reworded(case: Case, links: Links, table: Table, judge: Judge) -> tuple[Case, bool]:
    """With polite filler, and with another literal wherever the gold SQL shows plainly where it goes."""
    changed = case
    for literal in reversed(links.literals if case.sql and not case.plan else ()):
        first, last = (links.phrase.tokens[pick(literal.tokens)] for pick in (min, max))
        typed = case.text[first.start : last.end]
        if changed.text[: last.end] != case.text[: last.end]:
            continue
        for words, sql in _other_literals(typed, literal, changed.sql, table):
            text = changed.text[: first.start] + words + changed.text[last.end :]
            if judge.has_answer(other := changed.model_copy(update={"text": text, "sql": sql})):
                changed = other
                break
    text = REWORDINGS[links.phrase.language].format(changed.text)
    return changed.model_copy(update={"text": text}), changed is not case


def _other_literals(
    typed: str, literal: Literal, sql: list[str], table: Table
) -> Iterator[tuple[str, list[str]]]:
    digits, years = _DIGITS.findall(typed), {year for each in sql for year in _YEAR.findall(each)}
    if literal.kind == "period" and len(years) == 1 and (year := years.pop()) in typed:
        for other in (str(int(year) - 1), str(int(year) + 1)):
            yield typed.replace(year, other), [each.replace(year, other) for each in sql]
    elif literal.kind == "number" and literal.number and digits and int(digits[0]) > 1:
        lead = int(digits[0])
        if len(digits) > 1 and literal.number != int("".join(digits)):
            return
        for near in (lead + max(1, lead // 10), lead - max(1, lead // 10)):
            words = typed.replace(digits[0], str(near), 1)
            scale = Decimal("".join(_DIGITS.findall(words))) / Decimal("".join(digits))
            if all(_times_in(each, literal.number) == 1 for each in sql):
                yield (
                    words,
                    [_with_number(each, literal.number, round(literal.number * scale)) for each in sql],
                )
    for name, (value, *rest) in literal.values.items():
        if not rest and fold(typed) == fold(str(value)) and all(f"'{value}'" in each for each in sql):
            for other in map(str, table.column(name).values[:5]):
                if "'" not in other and not any(other in each for each in sql):
                    yield other, [each.replace(f"'{value}'", f"'{other}'") for each in sql]


def _times_in(sql: str, number: Decimal) -> int:
    return sum(Decimal(found) == number for found in _SQL_NUMBER.findall(sql))


def _with_number(sql: str, old: Decimal, new: int) -> str:
    return _SQL_NUMBER.sub(lambda found: str(new) if Decimal(found[0]) == old else found[0], sql)


def play(suite_table: SuiteTable, scratch: Path, verbose: bool) -> Counter[str]:
    os.environ["TEZ_HOME"] = str(scratch / "home")
    data = shutil.copy(suite_table.data, scratch)
    glossary = load_glossary(suite_table.glossary) if suite_table.glossary else Glossary()
    cases = [case for case in suite_table.cases if not case.earlier]
    counts: Counter[str] = Counter()
    with tez.open(data, memory=True) as session, closing(Gold(suite_table.data)) as gold:
        bare, informed = session.table, Linker(session.table.with_glossary(glossary))
        untaught, judge = tez.Session(bare), Judge(gold, bare)
        known = {
            lesson: Linker(bare.with_glossary(parse_glossary(with_lesson("", lesson))))
            for lesson in lessons_in(glossary)
        }
        before = {case.id: judge.outcome(untaught, case) for case in cases}
        held = [case for case in cases if case.expect == "answer" and before[case.id] == "held"]
        helped = {case.id: help_tez(session, case, known, judge) for case in held}
        counts.update({"questions": len(cases), "answerable but held": len(held)} | Counter(helped.values()))
        for case in held:
            other, has_other_literals = reworded(case, informed.link(case.text), bare, judge)
            was, now = judge.outcome(untaught, other), judge.outcome(session, other)
            groups = ["reworded, all held"]
            if helped[case.id] in HELPED:
                groups += ["reworded, helped", *["reworded, helped, other literals"] * has_other_literals]
            for group in groups:
                counts.update([group, f"{group}: {was} before", f"{group}: {now}"])
            counts["new silent errors, reworded"] += now == "wrong" != was
            if verbose:
                print(f"{case.id}  {helped[case.id]}  {was} -> {now}  {other.text}")
        for case in cases:
            if judge.outcome(session, case) == "wrong" != before[case.id]:
                counts["new silent errors, whole suite"] += 1
                if verbose:
                    print(f"{case.id}  {before[case.id]} -> wrong  {case.text}")
                    reply = ask_alone(session, case)
                    print(reply.explanation, *reply.messages, sep="\n")
    return counts


@click.command()
@click.argument("suite", type=click.Path(exists=True, path_type=Path))
@click.option("--table", "names", multiple=True, help="Only this table of the suite.")
@click.option("--verbose", is_flag=True, help="Print each reworded question and each new error.")
def main(suite: Path, names: tuple[str, ...], verbose: bool) -> None:
    counts: Counter[str] = Counter()
    for table in find_tables(suite, names):
        with tempfile.TemporaryDirectory() as scratch:
            counts.update(play(table, Path(scratch), verbose))
    lines = ("questions", "answerable but held", *HELPED, "no right reading offered")
    for name in (
        *lines,
        "wrong after teaching",
        "new silent errors, reworded",
        "new silent errors, whole suite",
    ):
        print(f"{name}: {counts[name]}")
    for group in ("reworded, helped", "reworded, helped, other literals", "reworded, all held"):
        right, asked = counts[f"{group}: right"], counts[group]
        wrong, was_right, was_wrong = (
            counts[f"{group}: {n}"] for n in ("wrong", "right before", "wrong before")
        )
        print(
            f"{group}: {right} of {asked} right ({right / (asked or 1):.0%}), {wrong} wrong;"
            f" without teaching {was_right} right, {was_wrong} wrong"
        )


if __name__ == "__main__":
    main()
