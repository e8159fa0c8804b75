"""Turns stored examples into what the network meets: another framing, camera and exposure each time."""

import torch
from torch import Tensor
from torch.nn import functional

from tools.training.camera import SPAN_MM

SIZE, CELLS, WINDOW_MM = 128, 32, 220


def _blurred(pictures: Tensor, side: int) -> Tensor:
    small = functional.interpolate(pictures, side, mode="bilinear")
    return functional.interpolate(small, SIZE, mode="bilinear")


def augment(pictures: Tensor, labels: Tensor, directions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Pictures (n, 3, SIZE, SIZE) in 0..1, labels (n, 5, CELLS, CELLS) with depth in windows, directions."""
    count, device = len(pictures), pictures.device

    def uniform(low: float, high: float, channels: int = 1) -> Tensor:
        return low + (high - low) * torch.rand(count, channels, 1, 1, device=device)

    def normal(spread: float, channels: int = 1) -> Tensor:
        return spread * torch.randn(count, channels, 1, 1, device=device)

    def sometimes(chance: float) -> Tensor:
        return (uniform(0, 1) < chance).float()

    def blotches(cells: int) -> Tensor:
        return functional.interpolate(
            torch.randn(count, 1, cells, cells, device=device), SIZE, mode="bilinear"
        )

    # Most windows are well placed, as on the second look at a face. The rest are a detector's guess.
    slack, upside_down = 1 + 2.5 * sometimes(0.35), sometimes(0.02)
    zoom = WINDOW_MM / SPAN_MM * torch.exp(normal(0.07) * slack)
    roll, mirror = normal(0.13) * slack + upside_down * uniform(2, 4.3), 1 - 2 * sometimes(0.5)
    cos, sin, shift = zoom * roll.cos(), zoom * roll.sin(), normal(0.045, 2) * slack
    warp = torch.cat([cos * mirror, -sin, shift[:, :1], sin * mirror, cos, shift[:, 1:]], dim=1).view(
        count, 2, 3
    )
    fine, coarse = (functional.affine_grid(warp, [count, 1, side, side], False) for side in (SIZE, CELLS))
    picture = functional.grid_sample(
        pictures.permute(0, 3, 1, 2) / 255, fine, padding_mode="border", align_corners=False
    )
    label = functional.grid_sample(labels.permute(0, 3, 1, 2).float(), coarse, align_corners=False)

    picture = picture * torch.exp(
        normal(0.08, 3) * (1 + 2 * sometimes(0.2)) + normal(0.15) + 0.12 * blotches(3)
    )
    grey = picture.mean(1, keepdim=True)
    picture = grey + (picture - grey) * uniform(0.4, 1.4) * (1 - sometimes(0.25))
    picture = picture.clamp(1e-4, 1) ** torch.exp(normal(0.2) * (1 + 1.5 * sometimes(0.2)))
    picture = torch.lerp(
        picture, uniform(0, 1, 3) + 0.1 * blotches(12), sometimes(0.15) * ((blotches(5) - 1) * 15).clamp(0, 1)
    )
    picture = torch.lerp(picture, uniform(0.2, 0.8), sometimes(0.3) * uniform(0, 0.25))
    soft, softer = (_blurred(picture, side) for side in (SIZE // 2, SIZE // 4))
    picture = torch.lerp(torch.lerp(picture, soft, uniform(-0.9, 1)), softer, sometimes(0.12) * uniform(0, 1))
    picture = picture + uniform(0, 0.2) ** 2 * (torch.randn_like(grey) + 0.5 * torch.randn_like(picture))

    # The photo may end inside the window: on one side, or all round for a tightly cropped face.
    tight = sometimes(0.12)
    reach = torch.lerp(uniform(0.5, 5, 4), uniform(0.3, 0.6, 4), tight)

    def within(grid: Tensor) -> Tensor:
        x, y = grid.permute(3, 0, 1, 2)[:, :, None]
        return (torch.cat([x, -x, y, -y], dim=1) < reach).all(1, keepdim=True)

    picture = picture.clamp(0, 1) * within(fine)
    brightest = picture[:, :, ::4, ::4].flatten(1).topk(8).values[:, -1].clamp(16 / 255)
    picture = (picture / brightest.view(-1, 1, 1, 1)).clamp(0, 1)

    x, yz, depth, mask = label.split([1, 2, 1, 1], dim=1)
    label = torch.cat(
        [x * mirror, yz, depth / (zoom * SPAN_MM), mask * within(coarse) * (1 - upside_down)], dim=1
    )
    directions = torch.cat([directions[:, :1] * mirror.view(-1, 1), directions[:, 1:]], dim=1)
    return picture, label, directions
