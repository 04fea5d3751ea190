"""Fetches and builds the model, telling the user on stderr."""

lazy from rich.console import Console
lazy from rich.progress import Progress

from tez.planner import base
from tez.planner.store import Adapter


def pull(adapter: Adapter) -> None:
    console = Console(stderr=True, markup=False, highlight=False)
    console.print(
        f"Building the model in {adapter.built_folder}. This downloads {base.REPOSITORY} (270 MB) once; "
        "after that Tez needs no network."
    )
    base.fetch(base.WEIGHTS)  # the hub's client draws its own progress bar
    with Progress(console=console, transient=True) as bar:
        task = bar.add_task("Building the model")
        adapter.build(lambda done, total: bar.update(task, completed=done, total=total))
