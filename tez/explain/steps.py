"""One sentence for each step of a plan."""

from collections.abc import Sequence
from dataclasses import replace

from tez.engine import compile_plan
from tez.engine.query import Conversion
from tez.explain.texts import Texts
from tez.explain.wording import Wording, wording_for
from tez.language.tokens import Language
from tez.plan import steps as s
from tez.plan.expressions import Reference
from tez.table import Table


def explain_plan(plan: s.Plan, table: Table, language: Language) -> list[str]:
    """Raises TezError for a plan that does not compile."""
    wording = wording_for(compile_plan(plan, table), table, language)
    clauses = [_clause(step, replace(wording, step=index)) for index, step in enumerate(plan.steps)]
    sentences = [f"{clause[0].upper()}{clause[1:]}." for clause in clauses or [wording.texts.say("step.all")]]
    for index, stage in enumerate(wording.query.stages):
        sentences[index] += "".join(f" {_conversion(each, wording.texts)}" for each in stage.conversions)
    # An explanation has a line for each step, and a cell that a sentence quotes may hold line breaks.
    return [" ".join(sentence.splitlines()) for sentence in sentences]


def _conversion(conversion: Conversion, texts: Texts) -> str:
    old, new = texts.quote(conversion.old), texts.quote(conversion.new)
    return texts.say("step.converted", old=old, new=new, divisor=texts.figure(f"{conversion.divisor:,}"))


def _clause(step: s.Step, words: Wording) -> str:
    say, stage = words.texts.say, words.stage
    match step:
        case s.Filter():
            key = "step.filter_groups" if stage.time_keys or stage.other_keys else "step.filter"
            return say(key, condition=words.condition(step.args))
        case s.Compute():
            return say("step.compute", value=words.expression(step.args.value))
        case s.GroupAndTotal():
            return _group(step.args, words)
        case s.Sort():
            orders = [_order(order.column, order.descending, words) for order in step.args.by]
            return say("step.sort", orders=words.chained(orders, "then"))
        case s.Top():
            return _separately(_top(step.args, words), _per(step.args.per, words), words)
        case s.Select():
            columns = words.texts.listed([words.name(field.source) for field in stage.fields])
            return say("step.distinct" if step.args.distinct else "step.select", columns=columns)
        case s.Share():
            action = say("step.share", column=words.expression(step.args.column))
            return _separately(action, _per(step.args.per, words), words)
        case s.Change():
            action = say(
                "step.change_percent" if step.args.percent else "step.change",
                column=words.expression(step.args.column),
                time=words.texts.listed([words.name(key) for key in reversed(stage.time_keys)]),
            )
            return _separately(action, [words.name(key) for key in stage.other_keys], words)
        case s.RunningTotal():
            action = say("step.running_total", column=words.expression(step.args.column))
            return _separately(
                action, [words.name(key) for key in stage.other_keys if stage.time_keys], words
            )


def _group(args: s.GroupArgs, words: Wording) -> str:
    keys = [words.expression(key) if isinstance(key, str) else words.cut(key) for key in args.group_by]
    return words.texts.say(
        "step.group" if keys else "step.total",
        keys=words.chained(keys, "and_by") if keys else "",
        measures=words.texts.listed([words.expression(measure) for measure in args.measures]),
        count=len(args.measures),
    )


def _top(args: s.TopArgs, words: Wording) -> str:
    say = words.texts.say
    if args.skip:
        places = f"{args.skip + 1}–{args.skip + args.n}" if args.n > 1 else str(args.skip + 1)
        action = say("step.places", places=places, count=args.n)
        if args.column is None:
            return action
        return say("step.ranked", order=_order(args.column, args.descending, words), action=action)
    if args.column is None:
        return say("step.first", count=args.n)
    extremes = ("earliest", "latest") if words.is_date(args.column) else ("smallest", "largest")
    extreme = say(f"order.{extremes[args.descending]}")
    return say("step.top", count=args.n, extreme=extreme, column=words.expression(args.column))


def _order(column: Reference, descending: bool, words: Wording) -> str:
    key = "order.descending" if descending else "order.ascending"
    return words.texts.say(key, column=words.expression(column))


def _per(columns: Sequence[str], words: Wording) -> list[str]:
    return [words.names(column)[0] for column in columns]


def _separately(action: str, per: Sequence[str], words: Wording) -> str:
    return words.texts.say("step.per", action=action, per=words.texts.listed(per)) if per else action
