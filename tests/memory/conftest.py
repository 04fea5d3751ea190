import csv
import random

import pytest

import tez
from tez.memory import Tutor
from tez.plan.notation import parse_plan
from tez.reply import Option

HEADER = ["Client", "Region", "Age", "Deposit", "Price", "Quantity", "SEX", "Opened"]
REGIONS = ["Andijon", "Buxoro", "Samarqand", "Toshkent shahri", "Toshkent viloyati"]


@pytest.fixture
def rows():
    draw = random.Random(7)
    return [
        {
            "Client": f"C{number:03}",
            "Region": draw.choice(REGIONS),
            "Age": draw.randint(20, 70),
            "Deposit": draw.randint(1, 900) * 1000,
            "Price": draw.randint(50, 500),
            "Quantity": draw.randint(1, 60),
            "SEX": draw.choice([1, 2]),
            "Opened": f"{draw.randint(2022, 2025)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}",
        }
        for number in range(120)
    ]


@pytest.fixture
def write_table(tmp_path, rows):
    def write(name, header=HEADER):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, header, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return path

    return write


@pytest.fixture
def clients(write_table):
    return write_table("january/clients.csv")


@pytest.fixture
def session(clients):
    with tez.open(clients) as opened:
        yield opened


@pytest.fixture
def tutor(session):
    return Tutor(session)


@pytest.fixture
def confirm(session, tutor):
    """Confirms a plan for a question, whatever the model would make of it."""

    def confirmed(question, notation, always=False, previous=None):
        held = tez.Reply("confirm", "en", question, previous=previous and parse_plan(previous))
        shown = tutor.confirm(held, Option(parse_plan(notation), ""), always)
        session.reset()
        return shown

    return confirmed
