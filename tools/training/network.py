"""A small U-Net that says, for each cell of a picture, which place of the head it shows."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.training.augment import WINDOW_MM

WIDTHS = (16, 32, 64, 96, 144)
OUTPUT_UNITS = (50, 50, 50, 0.25, 1, 1, 1)
"""Place (3, mm), depth (windows), log error across and in depth (mm), log odds of being on the face."""


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = _layer(width, width), _layer(width, width)[:2]

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.second(self.first(features)))


class SurfaceNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = _layer(3, WIDTHS[0], stride=2)
        pairs = list(zip(WIDTHS, WIDTHS[1:]))  # noqa: RUF007
        self.down = nn.ModuleList(nn.Sequential(_layer(a, b, stride=2), _Residual(b)) for a, b in pairs)
        self.narrow = nn.ModuleList(_layer(b, a, 1) for a, b in pairs[:0:-1])
        self.up = nn.ModuleList(_Residual(a) for a, _ in pairs[:0:-1])
        self.last = nn.Conv2d(WIDTHS[1], len(OUTPUT_UNITS), 1)
        nn.init.zeros_(self.last.weight)
        self.register_buffer("units", torch.tensor(OUTPUT_UNITS).view(1, -1, 1, 1))

    def forward(self, picture: Tensor) -> Tensor:
        features, skips = self.stem(picture - 0.5), []
        for stage in self.down:
            features = stage(features)
            skips.append(features)
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1]):
            features = stage(skip + functional.interpolate(narrow(features), scale_factor=2.0))
        with torch.autocast(picture.device.type, enabled=False):
            return self.last(features.float()) * self.units


def loss(output: Tensor, label: Tensor, directions: Tensor) -> tuple[Tensor, Tensor]:
    """How unlikely the labels are under the errors that the network expects, and its mean error in mm.

    An error along the line of sight does not move a point in the picture, so it is judged apart.
    """
    place, depth, log_across, log_along, log_odds = output.split([3, 1, 1, 1, 1], dim=1)
    on_face, direction = (label[:, 4:] > 0.9).float(), directions[..., None, None]
    error = place - label[:, :3]
    along = (error * direction).sum(1, keepdim=True)
    across = ((error - along * direction).square().sum(1, keepdim=True) + 0.01).sqrt()
    depth_error = (depth - label[:, 3:4]) * WINDOW_MM
    unlikeliness = 2 * log_across + across * torch.exp(-log_across)
    unlikeliness += 0.5 * (log_along + (along - depth_error).abs() * torch.exp(-log_along))
    unlikeliness += 0.05 * (across + along.abs() + depth_error.abs())
    cells = on_face.sum().clamp(1)
    outline = functional.binary_cross_entropy_with_logits(log_odds, label[:, 4:])
    return (unlikeliness * on_face).sum() / cells + 5 * outline, (across * on_face).sum() / cells
