"""Turns questions with plans into what the model reads and writes, through Tez's own linking."""

from tez.errors import TezError
from tez.link import Linker, Links
from tez.link.usage import supplies
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.plan.notation import parse_plan
from tez.planner.codec import Inexpressible, read_words, spell
from tez.planner.handles import Handles, assign_handles
from tez.planner.mask import Mask
from tez.planner.prompt import question_prompt, table_prefix
from tez.planner.vocabulary import END
from tez.training.invented import Written
from tez.training.stored import Example


def make_example(written: Written, linker: Linker, unlinked_asks_back: bool, checked: bool = True) -> Example:
    """Raises TezError when the model could not have written the plan."""
    plan = parse_plan(written.notation)
    previous = parse_plan(written.previous) if written.previous else None
    if isinstance(previous, s.AskBack):
        previous = None
    links = linker.link(written.text)
    handles = assign_handles(linker.table, links, previous)
    if isinstance(plan, s.Plan) and previous is None:
        plan = _in_order_of_mention(plan, links, handles)
    try:
        words = spell(plan, handles)
    except Inexpressible as error:
        # A value that linking missed must not teach the model to drop the condition or to guess.
        if not (unlinked_asks_back and isinstance(error.value, str)):
            raise
        words = ["ask", "missing"]
    if checked and words[0] != "ask":
        if not Mask(handles).accepts(words):
            raise TezError(f"The grammar does not allow {' '.join(words)}")
        # Reading may add columns to a selection, which comes last.
        chosen = words.index("show") if "show" in words else None
        if spell(read_words(words, handles), handles)[:chosen] != words[:chosen]:
            raise TezError(f"{' '.join(words)} reads back as another plan")
    return Example(
        tuple(table_prefix(handles)), tuple(question_prompt(links, handles, previous)), (*words, END)
    )


def _in_order_of_mention(plan: s.Plan, links: Links, handles: Handles) -> s.Plan:
    """One order for conditions that could come in any, so that the model's confidence is not split."""
    places: list[int] = []
    for step in plan.steps:
        if not isinstance(step, s.Filter) or any(isinstance(node, x.Measure) for node in s.walk(step)):
            break
        tests = [node for node in s.walk(step) if isinstance(node, x.Comparison)]
        spans = [
            literal.tokens
            for test in tests
            for literal in links.literals
            if test in literal.terms.values()
            or any(supplies(literal, value, test, plan, handles.table) for value in test.scalars)
        ] or [mention.tokens for mention in links.mentions if mention.column in s.columns_used(step)]
        if not spans:
            return plan
        places.append(min(map(min, spans)))
    ordered = [plan.steps[index] for index in sorted(range(len(places)), key=places.__getitem__)]
    return s.Plan(steps=(*ordered, *plan.steps[len(places) :]))
