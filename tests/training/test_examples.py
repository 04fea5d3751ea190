import random
from itertools import islice

from tez.link import Linker
from tez.planner import base
from tez.planner.encoding import Encoder
from tez.planner.vocabulary import END, OWN_INDEX
from tez.resources import resource
from tez.training.check import faults
from tez.training.examples import make_example
from tez.training.invented import Written, build_table, load_spec, spec_files, written_questions
from tez.training.packing import NO_TARGET, ROW_LENGTH, rows

SPEC = load_spec(resource("domains/training/tables/microloans.toml"))


def test_every_written_plan_runs():
    assert [fault for path in spec_files() for fault in faults(path)] == []


def test_conditions_are_put_in_the_order_of_the_question():
    linker = Linker(build_table("microloans", SPEC))
    written = Written("Нукус, ставка выше 20", 'where [Ставка] > 20 where [Филиал] = "Нукус"')
    assert " ".join(make_example(written, linker, False).answer) == "where B = v1 where E > n1 end"


def test_a_value_that_was_not_linked_teaches_asking_back():
    linker = Linker(build_table("microloans", SPEC))
    written = Written("loans in the far west", 'where [Филиал] = "Нукус"')
    assert make_example(written, linker, True).answer == ("ask", "missing", END)


def test_packed_rows_take_the_loss_on_each_plan_s_next_word():
    linker = Linker(build_table("microloans", SPEC))
    examples = [make_example(written, linker, True) for written in written_questions(SPEC)]
    for row in islice(rows(examples, Encoder(base.fetch(base.TOKENIZER)), random.Random(0)), 5):
        assert len(row.tokens) == len(row.targets) == ROW_LENGTH
        assert row.targets.count(OWN_INDEX[END]) == row.examples > 1
        for place, target in enumerate(row.targets):
            if target not in (NO_TARGET, OWN_INDEX[END]):
                assert row.tokens[place + 1] == base.TEXT_TOKENS + target
