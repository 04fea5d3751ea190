import pytest
import xlsxwriter

from tez.errors import TezError
from tez.guards.reasons import GUARDS
from tez.plan.notation import parse_plan
from tez.planner.proposal import UNFINISHED, Proposal
from tez.reading import open_table
from tez.scoring.cases import Case, read_cases
from tez.scoring.figures import figures_of
from tez.scoring.gold import Gold
from tez.scoring.records import read_records
from tez.scoring.runner import Run


def test_a_run_judges_the_plan_whatever_the_guards_say(suite, tmp_path, tez_suite, temporary_home):
    output = tez_suite("run", suite, "--record", "run.jsonl", "--errors")
    records = read_records(tmp_path / "run.jsonl")
    assert [record.plan_right for record in records] == [True, True, False, False]
    assert [record.right_or_offered for record in records] == [True, True, False, False]
    assert figures_of(records, ())[:4] == ((2, 4), (2, 3), (0, 1), (2, 4))
    assert figures_of(records, GUARDS).coverage.part == sum(record.outcome == "right" for record in records)
    assert "average amount" in output and "SELECT -1" in output
    assert not list(temporary_home.iterdir()) and not (suite.parent / "ledger.jsonl").exists()


def test_a_replay_repeats_the_run_and_its_conversations(suite, tmp_path, write_lines):
    earlier = (["total amount"], ["total amount in Atlantis"], ["maximum"], ["???"])
    cases = [
        {"id": at, "earlier": each, "text": "by branch", "plan": "by [branch] sum [amount]"}
        for at, each in enumerate(earlier)
    ]
    write_lines(suite / "loans" / "questions.jsonl", cases)
    live = list(Run(suite, record=tmp_path / "run.jsonl"))
    assert live[0].previous == parse_plan("sum [amount]")
    replayed = Run(suite, replay=tmp_path / "run.jsonl")
    assert [record.model_copy(update={"replayed": False}) for record in replayed] == live


def test_a_replay_judges_the_stored_outputs(suite, tmp_path, write_lines):
    proposals = [
        Proposal(plan=parse_plan("sum [nothing]")),
        Proposal(plan=parse_plan("ask vague")),
        Proposal(plan=None, failure=UNFINISHED),
        Proposal(plan=parse_plan("ask vague")),
    ]
    stored = [
        record.model_copy(update={"proposal": proposal}).model_dump(mode="json")
        for record, proposal in zip(Run(suite), proposals, strict=True)
    ]
    outcomes = [record.outcome for record in Run(suite, replay=write_lines(tmp_path / "run", stored))]
    assert outcomes == ["plan_failed", "asked_on_clear", "not_finished", "asked"]
    with pytest.raises(TezError, match="lacks ask"):
        Run(suite, replay=write_lines(tmp_path / "part", stored[:-1]))


def test_an_interrupted_run_resumes_only_on_the_same_files(suite, tmp_path):
    record = tmp_path / "run.jsonl"
    first = next(iter(Run(suite, record=record)))
    record.write_bytes(record.read_bytes() + b'{"id": "pl')
    with pytest.raises(TezError, match="--resume"):
        Run(suite, record=record)
    resumed = list(Run(suite, record=record, resume=True))
    assert resumed[0] == first and resumed == read_records(record) and len(resumed) == 4
    (suite / "loans" / "glossary.toml").write_text("", encoding="utf-8")
    with pytest.raises(TezError, match="Cannot resume"):
        Run(suite, record=record, resume=True)


def test_a_question_that_raises_is_not_a_caught_ask(suite, write_lines):
    write_lines(suite / "loans" / "questions.jsonl", [{"id": "a", "text": "?", "expect": "ask"}])
    records = list(Run(suite))
    assert records[0].outcome == "not_finished" and figures_of(records).asks_caught == (0, 1)


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM t",
        "SELECT 1; DROP TABLE t",
        "COPY t TO '{folder}/out.csv'",
        "SELECT * FROM read_csv('{folder}/table.csv')",
        "SET enable_external_access = true",
    ],
)
def test_gold_sql_changes_nothing_and_reaches_no_file(suite, sql):
    data = suite / "loans" / "table.csv"
    gold, table = Gold(data), open_table(data)
    with pytest.raises(TezError, match="gold answer of x failed"):
        gold.answers(Case(id="x", text="x", sql=sql.format(folder=data.parent)), table)
    assert gold.answers(Case(id="y", text="y", sql="SELECT count(*) FROM t"), table) == [[(5,)]]
    assert not (data.parent / "out.csv").exists()


def test_cases_can_be_written_in_a_workbook(tmp_path):
    path = tmp_path / "questions.xlsx"
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["ID", "Text", "sql", "sql 2", "earlier", "ordered", "expect"])
        sheet.write_row(1, 0, [7, "доля", "SELECT 1", "SELECT 100", "итого", True])
        sheet.write_row(3, 0, ["", "nega?", "", "", "", "no", "ask"])
    assert read_cases(path) == [
        Case(id="7", text="доля", sql=["SELECT 1", "SELECT 100"], earlier=["итого"], ordered=True),
        Case(id=f"{tmp_path.name}-4", text="nega?", expect="ask"),
    ]


@pytest.mark.parametrize(
    ("cases", "complaint"),
    [
        ([{"id": "a", "text": "x"}], "line 1: a case that expects an answer needs"),
        ([{"id": "a", "text": "x", "expect": "ask"}] * 2, "duplicate id: a"),
        ([], "has no questions"),
    ],
)
def test_a_faulty_suite_is_named_in_one_line(suite, write_lines, tez_suite, cases, complaint):
    write_lines(suite / "loans" / "questions.jsonl", cases)
    assert complaint in tez_suite("run", suite, status=1)
