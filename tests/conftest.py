import pytest


@pytest.fixture(autouse=True)
def temporary_home(tmp_path_factory, monkeypatch):
    """The analyst's state is new for each test. The built model is shared: building it takes seconds."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TEZ_HOME", str(home))
    return home


STAFF = """\
Ism,Bo'lim,Shahar,"Maosh, ming so'm",Yosh,Ishga kirgan sana,JINS,Masofaviy,Ulush,Vazn (g)
Aziz Karimov,Savdo,Toshkent shahri,9500,41,2019-03-11,1,ha,0.10,80500
Malika Yusupova,Savdo,Samarqand,7200,29,2021-07-01,2,yo'q,0.25,58000
Bobur Aliyev,Ombor,Samarqand,4300,52,2015-01-20,1,yo'q,0.05,91000
Dilnoza Rahimova,Buxgalteriya,Toshkent viloyati,8100,35,2022-11-14,2,ha,0.30,62000
Sardor Kim,Ombor,Buxoro,3900,23,2023-02-06,1,yo'q,0.15,70000
Nodira Saidova,Savdo,Buxoro,6400,47,2023-03-27,2,yo'q,0.15,66500
"""
STAFF_GLOSSARY = """
[columns]
JINS = ["gender"]
[[terms]]
words = ["woman", "ayol", "женщина"]
column = "JINS"
value = 2
[[terms]]
words = ["veteran"]
column = "Yosh"
op = ">"
value = 45
[[measures]]
words = ["annual pay"]
formula = "[Maosh, ming so'm] * 12"
[[bands]]
words = ["generation"]
column = "Yosh"
edges = [30, 45]
labels = ["young", "middle", "senior"]
"""
BALANCES = 'Дата,Банк,"Активы, млрд сум"\n' + "".join(
    f"{year}-01-01,{bank},{(place + 1) * 100 + year - 2024}\n"
    for year in (2024, 2025, 2026)
    for place, bank in enumerate(["Альфа банк", "Нур банк", "Зарафшан банк", "Олтин банк"])
)


@pytest.fixture(scope="session")
def staff_file(tmp_path_factory):
    """Six employees under Uzbek headers, with a glossary beside them."""
    path = tmp_path_factory.mktemp("staff") / "staff.csv"
    path.write_text(STAFF, encoding="utf-8")
    path.with_suffix(".glossary.toml").write_text(STAFF_GLOSSARY, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def balances_file(tmp_path_factory):
    """Four banks' assets on three dates."""
    path = tmp_path_factory.mktemp("balances") / "balances.csv"
    path.write_text(BALANCES, encoding="utf-8")
    return path
