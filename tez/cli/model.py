"""`tez model`."""

import click

from tez.cli.options import model_option
from tez.cli.terminal import show
from tez.errors import TezError
from tez.planner import base
from tez.planner.pull import pull
from tez.planner.store import NETWORK, Adapter
from tez.resources import models_folder


@click.group()
def command() -> None:
    """Fetch, list or verify the model."""


@command.command("pull")
@model_option
def pull_model(model: str | None) -> None:
    """Download the base and build the model, if it is missing or damaged."""
    adapter = Adapter.find(model)
    try:
        adapter.verify()
    except TezError:
        pull(adapter)
    show(f"The model is ready in {adapter.built_folder}")


@command.command("list")
@model_option
def list_models(model: str | None) -> None:
    """Show the model in use, and any others that were built on this computer."""
    adapter = Adapter.find(model)
    built = sorted(network.parent for network in models_folder().glob(f"planner-*/{NETWORK}"))
    show(f"Adapter {adapter.sha256[:16]} for {base.REPOSITORY}, in {adapter.folder}")
    if adapter.built_folder not in built:
        show("It is not built yet: run `tez model pull`")
    for folder in built:
        megabytes = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
        show(f"{'in use' if folder == adapter.built_folder else 'unused'}  {megabytes:.0f} MB  {folder}")


@command.command("verify")
@model_option
def verify_model(model: str | None) -> None:
    """Check the built model's files against their SHA-256 hashes."""
    adapter = Adapter.find(model)
    if not adapter.is_built:
        raise TezError("The model is not built yet: run `tez model pull`")
    adapter.verify()
    show(f"The model in {adapter.built_folder} is sound")
