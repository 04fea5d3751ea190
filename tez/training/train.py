"""Trains the adapter: `python -m tez.training.train FOLDER --steps N`. Run it again to resume."""

import os
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import click
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from tez.planner import base
from tez.planner.encoding import Encoder
from tez.planner.store import ADAPTER, write_manifest
from tez.training.network import DEVICE, Network
from tez.training.packing import NO_TARGET, Row, rows
from tez.training.stored import load_examples

# A source's share of the rows is its weight times the square root of its size.
SOURCE_WEIGHTS = {"written": 1.4, "generated": 0.6, "corpora": 0.7}
_ROWS_A_CPU_PASS = 2
_WARM_UP, _DECAYING_SHARE = 30, 0.55
_SAVE_EVERY = _REPORT_EVERY = 25


def _mixed_rows(folder: Path, chance: random.Random) -> Iterator[Row]:
    encode = Encoder(base.fetch(base.TOKENIZER))
    found = {
        source: load_examples(path)
        for source in SOURCE_WEIGHTS
        if (path := folder / f"{source}.jsonl").exists()
    }
    streams = {source: rows(examples, encode, chance) for source, examples in found.items() if examples}
    shares = [SOURCE_WEIGHTS[source] * len(found[source]) ** 0.5 for source in streams]
    while True:
        (source,) = chance.choices(list(streams), shares)
        yield next(streams[source])


def _prepare_thread() -> None:
    # A pass for each core, not threads within a pass: those wait for each other whenever the machine is busy.
    torch.set_num_threads(1)
    # A sure model has vanishing gradients, and the CPU is very slow on subnormal numbers.
    torch.set_flush_denormal(True)


def _pass(network: Network, dropout: float, batch: list[Row]) -> tuple[tuple[Tensor, ...], float, int]:
    tokens, parts, positions, targets = (
        torch.tensor([getattr(row, name) for row in batch], device=DEVICE)
        for name in ("tokens", "parts", "positions", "targets")
    )
    wanted = targets != NO_TARGET
    logits = network.logits(tokens, parts, positions, wanted, dropout)
    loss = torch.nn.functional.cross_entropy(logits, targets[wanted], reduction="sum")
    return (
        torch.autograd.grad(loss, list(network.working.values())),
        loss.item(),
        sum(row.examples for row in batch),
    )


def _save(network: Network, optimiser: torch.optim.Optimizer, step: int, folder: Path) -> None:
    torch.save(
        {"adapter": network.adapter, "optimiser": optimiser.state_dict(), "step": step}, folder / "partial"
    )
    (folder / "partial").replace(folder / "checkpoint.pt")
    save_file({name: weight.detach().half() for name, weight in network.adapter.items()}, folder / "partial")
    (folder / "partial").replace(folder / ADAPTER)
    write_manifest(folder)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--steps", type=int, required=True)
@click.option(
    "--rows", "rows_a_step", default=8, show_default=True, help="In a step; each has about 11 questions."
)
@click.option("--dropout", default=0.0, show_default=True, help="The share of each layer's output to drop.")
@click.option("--rate", default=1e-3, show_default=True)
@click.option("--start-from", type=click.Path(exists=True, path_type=Path), help="An adapter to go on from.")
@click.option("--seed", default=0, show_default=True)
def main(
    folder: Path,
    steps: int,
    rows_a_step: int,
    dropout: float,
    rate: float,
    start_from: Path | None,
    seed: int,
) -> None:
    _prepare_thread()
    network = Network(seed)
    saved = torch.load(folder / "checkpoint.pt") if (folder / "checkpoint.pt").exists() else {}
    if saved or start_from:
        weights = saved["adapter"] if saved else load_file(start_from or "")
        network.adapter = {name: weights[name].detach().float() for name in network.adapter}
    optimiser = torch.optim.AdamW(
        network.adapter.values(), rate, betas=(0.9, 0.98), weight_decay=0.02, fused=True
    )
    if saved:
        optimiser.load_state_dict(saved["optimiser"])
    done = saved.get("step", 0)
    stream = _mixed_rows(folder, random.Random(f"{seed}/{done}"))
    network.merge()
    size = _ROWS_A_CPU_PASS if DEVICE == "cpu" else rows_a_step
    learn = partial(_pass, network, dropout)
    learn(list(islice(stream, size)))  # compiles, before any thread needs it
    loss, seen, since = 0.0, 0, time.monotonic()
    with ThreadPoolExecutor(os.cpu_count(), initializer=_prepare_thread) as pool:
        for step in range(done + 1, steps + 1):
            batches = [list(islice(stream, size)) for _ in range(0, rows_a_step, size)]
            slopes, losses, counts = zip(*pool.map(learn, batches), strict=True)
            for weight, parts in zip(network.adapter.values(), zip(*slopes, strict=True), strict=True):
                weight.grad = sum(parts[1:], parts[0].float())
            torch.nn.utils.clip_grad_norm_(network.adapter.values(), 1.0, foreach=True)
            optimiser.param_groups[0]["lr"] = rate * min(
                step / _WARM_UP, 1, (steps + 1 - step) / (steps * _DECAYING_SHARE)
            )
            optimiser.step()
            network.merge()
            loss, seen = loss + sum(losses), seen + sum(counts)
            if step % _REPORT_EVERY == 0:
                pace = (time.monotonic() - since) / _REPORT_EVERY
                click.echo(f"step {step}: loss {loss / seen:.3f} a plan, {seen} plans, {pace:.2f} s a step")
                loss, seen, since = 0.0, 0, time.monotonic()
            if step % _SAVE_EVERY == 0 or step == steps:
                _save(network, optimiser, step, folder)


if __name__ == "__main__":
    main()
