import re
from pathlib import Path

import pytest

import tez
from tez.plan.notation import parse_plan
from tez.scoring.judge import matches

ROOT = Path(__file__).parent.parent
EXAMPLES = re.findall(
    r"^\| [^|`]+ \| ([^|`]+) \| `([^`]+)` \|$", (ROOT / "docs/asking.md").read_text("utf-8"), re.M
)


@pytest.fixture(scope="module")
def sample():
    with tez.open("sample", memory=False) as session:
        yield session


@pytest.mark.parametrize(("question", "notation"), EXAMPLES)
def test_the_manual_s_examples_are_answered(sample, question, notation):
    expected = sample.run(parse_plan(notation)).rows
    sample.reset()
    reply = sample.ask(question)
    assert reply.status == "answer", reply.messages
    assert matches(reply.rows, expected)


def test_every_link_leads_to_a_file_and_the_readme_lists_every_page():
    pages = list((ROOT / "docs").glob("*.md"))
    for page in [ROOT / "README.md", *pages]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    assert [
        page.name for page in pages if f"docs/{page.name}" not in (ROOT / "README.md").read_text("utf-8")
    ] == []
