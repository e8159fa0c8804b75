"""Trains the surface network for a set time: `python -m tools.training.train INGREDIENTS OUT.onnx`.

Workers render examples into a ring while the network learns from random draws of it.
"""

import argparse
import multiprocessing
import os
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch

from tools.training.augment import augment
from tools.training.examples import examples
from tools.training.network import SurfaceNet, loss
from tools.training.weights import load, save


class Ring:
    """The newest examples, kept on the training device."""

    def __init__(self, ingredients: Path, capacity: int, device: str) -> None:
        make, self.made = partial(examples, ingredients), 0
        first = make(0)  # Before forking, so that every worker inherits the loaded data.
        workers = max((os.cpu_count() or 2) - 2, 1)  # They give way to the training itself.
        self.pool = multiprocessing.get_context("fork").Pool(workers, os.nice, (9,))
        self.size = capacity - capacity % len(first[0])
        self.columns = [torch.from_numpy(a[:1]).to(device).repeat_interleave(self.size, 0) for a in first]
        seeds = np.random.default_rng(int(time.time())).integers(2**62, size=200_000)
        self.batches = self.pool.imap_unordered(make, seeds)
        self.closing, self.filler = False, threading.Thread(target=self._fill)
        self.filler.start()

    def _fill(self) -> None:
        while not self.closing:
            batch = next(self.batches)
            for column, array in zip(self.columns, batch):
                column[self.made % self.size :][: len(array)] = torch.from_numpy(array)
            self.made += len(batch[0])

    def draw(self, count: int) -> list[torch.Tensor]:
        while self.made < count:
            time.sleep(0.1)
        chosen = torch.randint(min(self.made, self.size), (count,), device=self.columns[0].device)
        return [column[chosen] for column in self.columns]

    def close(self) -> None:
        self.closing = True
        self.filler.join()
        self.pool.terminate()


def train(network: SurfaceNet, ring: Ring, seconds: float, batch: int, device: str, out: Path) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, betas=(0.9, 0.98), fused=True)

    def step() -> torch.Tensor:
        with torch.no_grad():
            pictures, labels, directions = augment(*drawn)
        with torch.autocast(device, torch.bfloat16):
            output = network(pictures.contiguous(memory_format=torch.channels_last))
        cost, error = loss(output, labels, directions)
        cost.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        return error.detach()

    drawn, graph = ring.draw(batch), None
    if device == "cuda":  # The network is so small that launching its kernels takes longer than running them.
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            for _ in range(3):
                step()
        torch.cuda.synchronize()
        optimiser.zero_grad()
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), capture_error_mode="thread_local"):
            error = step()

    start, steps = time.monotonic(), 0
    while (progress := (time.monotonic() - start) / seconds) < 1:
        for group in optimiser.param_groups:
            group["lr"] = 4e-3 * (batch / 256) ** 0.3 * min(progress / 0.03, (1 - progress) / 0.7, 1)
        for old, new in zip(drawn, ring.draw(batch)):
            old.copy_(new)
        if graph:
            graph.replay()
        else:
            optimiser.zero_grad()
            error = step()
        optimiser.step()
        if (steps := steps + 1) % 20 == 0 and (millimetres := error.item()) and steps % 1000 == 0:
            print(f"{progress:4.0%}  step {steps}  {ring.made} examples  {millimetres:.2f} mm", flush=True)
            if not graph:  # Training on a CPU takes long enough to be worth saving on the way.
                save(network, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ingredients", type=Path)
    parser.add_argument("out", type=Path, help="the .onnx file to write")
    parser.add_argument("--minutes", type=float, default=600)
    parser.add_argument("--resume", type=Path, help="an .onnx file to start from")
    options = parser.parse_args()
    device = "cuda" if torch.cuda.device_count() else "cpu"
    capacity, batch = (250_000, 256) if device == "cuda" else (30_000, 32)
    torch.backends.cudnn.benchmark = True

    ring, network = Ring(options.ingredients, capacity, device), SurfaceNet()
    if options.resume:
        load(network, options.resume, augment(*ring.draw(256))[0].cpu())
    try:
        train(
            network.to(device, memory_format=torch.channels_last),
            ring,
            60 * options.minutes,
            batch,
            device,
            options.out,
        )
    finally:
        ring.close()
    save(network, options.out)


if __name__ == "__main__":
    main()
