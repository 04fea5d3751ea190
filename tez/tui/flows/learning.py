"""Telling Tez something once: a reading, a verdict, the meaning of a word."""

from collections.abc import Iterable
from dataclasses import replace

from textual.content import Content

from tez.explain import format_cell
from tez.memory import Case, Lesson, Stats, Tally, Tutor, UnknownWord
from tez.memory.lessons import OPERATORS
from tez.reply import Option
from tez.tui.dialogs import choose, confirm, prompt
from tez.tui.flows.saving import ask_for_path
from tez.tui.interface import current_language, plain, say
from tez.tui.jobs import in_turn, tell
lazy from tez.tui.workbench import Workbench

_CASES_LISTED, _DAYS_LISTED = 500, 5
_LIKELY, _FEW_VALUES = 4, 50
_WAYS = ("any_column", "any_value", "any_formula", "other_word")


async def confirm_reading(bench: Workbench, option: Option) -> None:
    conversation = bench.conversation
    tutor, reply = Tutor(conversation.session), conversation.turn.reply
    always: bool | None = False
    if tutor.remembers and tutor.is_choice(reply):
        choices = [(say("learn.once"), False), (say("learn.always"), True)]
        always = await choose(bench.app, say("learn.remember"), choices, option.explanation)
    if always is not None:
        bench.take_turn(lambda: conversation.take(lambda: tutor.confirm(reply, option, bool(always))))


async def mark_right(bench: Workbench) -> None:
    case = await in_turn(Tutor(bench.conversation.session).mark, bench.conversation.turn.reply, True)
    tell(bench.app, say("learn.marked_right" if case else "learn.not_stored"))


async def mark_wrong(bench: Workbench) -> None:
    """The answer, or every reading offered. Asking the question again takes them off the screen."""
    conversation = bench.conversation
    session, reply = conversation.session, conversation.turn.reply
    tutor = Tutor(session)
    case = await in_turn(lambda: tutor.refuse(reply) if reply.options else tutor.mark(reply, False))
    tell(bench.app, say("learn.marked_wrong" if case else "learn.not_stored"))
    bench.take_turn(lambda: conversation.ask_again(reply) if case else conversation.opening(), reply.question)


async def teach(bench: Workbench) -> None:
    conversation, title = bench.conversation, say("command.teach")
    tutor, reply = Tutor(conversation.session), conversation.turn.reply
    unknown = await in_turn(tutor.suggest, reply)
    found: UnknownWord | str | None = unknown[0] if len(unknown) == 1 else ""
    if len(unknown) > 1:
        words: list[tuple[str, UnknownWord | str]] = [(each.word, each) for each in unknown]
        found = await choose(
            bench.app, title, [*words, (say("learn.other_word"), "")], say("learn.which_word")
        )
    if found is None:
        return
    lesson = await (_choose_lesson(bench, found) if isinstance(found, UnknownWord) else _typed_word(bench))
    if lesson is None:
        return
    taught = await in_turn(tutor.teach, lesson)
    tell(
        bench.app, f"{taught.lesson.word} → {taught.lesson.meaning}. {say('learn.written', path=taught.path)}"
    )
    await bench.learn_names()
    if reply.question:
        bench.take_turn(lambda: conversation.ask_again(reply), reply.question)


async def _typed_word(bench: Workbench) -> Lesson | None:
    word = await prompt(bench.app, say("command.teach"), say("learn.type_word"))
    return await _choose_lesson(bench, UnknownWord(word, (), ())) if word else None


def _listed(lessons: Iterable[Lesson]) -> list[tuple[str | Content, Lesson | str]]:
    return [
        (say("learn.column", column=each.column) if each.value is None else each.meaning, each)
        for each in lessons
    ]


async def _choose_lesson(bench: Workbench, unknown: UnknownWord) -> Lesson | None:
    """The likeliest meanings, then the longer ways, then every code and category for the search to find."""
    word, table = unknown.word, bench.conversation.session.table
    title, likely = say("learn.means", word=word), (*unknown.values[:_LIKELY], *unknown.columns[:_LIKELY])
    choices = _listed(likely)
    choices += [(plain(say(f"learn.{way}"), "italic"), way) for way in _WAYS]
    few = [column for column in table.columns if column.distinct <= _FEW_VALUES]
    values = (Lesson(word, column.name, str(value)) for column in few for value in column.values)
    choices += _listed(each for each in values if each not in likely)
    chosen = await choose(bench.app, title, choices)
    if not isinstance(chosen, str):
        return chosen
    if chosen == "other_word":
        return await _typed_word(bench)
    if chosen == "any_formula":
        formula = await prompt(bench.app, title, say("learn.type_formula"))
        return Lesson(word, formula=formula) if formula else None
    column = await choose(bench.app, title, [(each.name, each) for each in table.columns])
    if column is None or chosen == "any_column":
        return Lesson(word, column.name) if column else None
    lesson = Lesson(word, column.name)
    if column.values:
        cells = [(f"{column.name} = {value}", replace(lesson, value=str(value))) for value in column.values]
        return await choose(bench.app, title, cells)
    typed = await prompt(bench.app, title, say("learn.type_value", column=column.name))
    if typed is None:
        return None
    op = max((op for op in OPERATORS if typed.startswith(op)), key=len, default="")
    return replace(lesson, op=op or "=", value=typed.removeprefix(op).strip())


async def review_cases(bench: Workbench) -> None:
    tutor, title = Tutor(bench.conversation.session), say("command.cases")
    while True:
        cases, stats = await in_turn(tutor.cases, _CASES_LISTED), await in_turn(tutor.stats)
        choices: list[tuple[str | Content, Case | str]] = [(_case_line(case), case) for case in cases]
        actions = ("export", "forget_all") if cases else ()
        choices += [(plain(say(f"cases.{action}"), "italic"), action) for action in actions]
        chosen = await choose(
            bench.app, title, choices, _summary(stats) if tutor.remembers else say("cases.off")
        )
        if chosen is None:
            return
        if chosen == "export":
            if folder := await ask_for_path(bench, title, say("cases.export_about"), "suite"):
                tell(bench.app, say("save.saved", path=(await in_turn(tutor.export, folder)).folder))
            return
        question = chosen.question if isinstance(chosen, Case) else say("cases.forget_all")
        if await confirm(bench.app, title, question, say("cases.forget")):
            await in_turn(tutor.forget, [chosen.id] if isinstance(chosen, Case) else None)


def _case_line(case: Case) -> Content:
    verdict = plain(say(f"cases.{case.verdict}"), "-success" if case.is_accepted else "-error")
    day = format_cell(case.recorded.date(), current_language())
    return plain(f"{day}  ", "-muted") + verdict + plain(f"  {case.question}")


def _summary(stats: Stats) -> str:
    def line(when: str, tally: Tally) -> str:
        rate = say("cases.no_data") if tally.pass_rate is None else f"{tally.pass_rate:.0%}"
        return say("cases.tally", when=when, count=tally.cases, rate=rate)

    if not stats.total.cases:
        return say("cases.none")
    days = [line(format_cell(day, current_language()), tally) for day, tally in stats.days.items()]
    return "\n".join([line(say("cases.total"), stats.total), *days[-_DAYS_LISTED:]])
