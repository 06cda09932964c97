"""spconv's layers as masked dense ones in PyTorch, and OpenPCDet's three backbones made of them. The modules have
the attributes and the names that the real ones have, and share no code with a backend."""

from dataclasses import dataclass, field, replace

import numpy as np
import torch
from torch import nn
from torch.nn import functional


@dataclass
class Sites:
    features: torch.Tensor
    indices: torch.Tensor
    spatial_shape: tuple
    strided: dict = field(default_factory=dict)

    def dense(self, rows):
        volume = rows.new_zeros(int(self.indices[:, 0].max()) + 1, *self.spatial_shape, rows.shape[1])
        return volume.index_put(tuple(self.indices.long().T), rows).permute(0, 4, 1, 2, 3)

    def taking(self, volume):
        return replace(self, features=volume.permute(0, 2, 3, 4, 1)[tuple(self.indices.long().T)])


def triple(value):
    return tuple(int(each) for each in np.broadcast_to(value, 3))


class SparseMaxPool(nn.Module):
    ndim, subm = 3, False

    def __init__(self, kernel, stride=1, padding=0, key=None):
        super().__init__()
        self.kernel_size, self.stride, self.padding, self.dilation = map(triple, (kernel, stride, padding, 1))
        self.indice_key = key

    def activated(self, x):
        reach = functional.conv3d(x.dense(torch.ones(len(x.indices), 1)), torch.ones(1, 1, *self.kernel_size),
                                  None, self.stride, self.padding)[:, 0]
        return Sites(None, reach.nonzero().int(), reach.shape[1:], {**x.strided, self.indice_key: (self, x)})

    def forward(self, x):
        volume = functional.max_pool3d(x.dense(x.features), self.kernel_size, self.stride, self.padding)
        return self.activated(x).taking(volume.relu())


class Conv(SparseMaxPool):
    def __init__(self, inputs, outputs, kernel=3, stride=None, padding=1, key=None, bias=False, inverse=False):
        super().__init__(kernel, stride or 1, padding if stride else kernel // 2, key)
        self.in_channels, self.out_channels = inputs, outputs
        self.subm, self.inverse = stride is None and not inverse, inverse
        self.weight = nn.Parameter(torch.randn(outputs, *self.kernel_size, inputs) / (inputs * 4) ** 0.5)
        self.bias = nn.Parameter(torch.randn(outputs) / 4) if bias else None

    def forward(self, x):
        volume, weight = x.dense(x.features), self.weight.permute(0, 4, 1, 2, 3)
        if self.inverse:
            down, before = x.strided[self.indice_key]
            volume = functional.conv_transpose3d(volume, weight.transpose(0, 1), self.bias, down.stride, down.padding,
                                                 tuple(step - 1 for step in down.stride))
            return before.taking(volume)
        if self.kernel_size == self.stride == (1, 1, 1):
            return replace(x, features=x.features @ self.weight.view(self.in_channels, self.out_channels))
        volume = functional.conv3d(volume, weight, self.bias, self.stride, self.padding)
        return (x if self.subm else self.activated(x)).taking(volume)


class Chain(nn.Sequential):
    def forward(self, x):
        for module in self:
            on_rows = isinstance(module, (nn.BatchNorm1d, nn.ReLU, nn.Linear))
            x = replace(x, features=module(x.features)) if on_rows else module(x)
        return x


def trained_norm(channels):
    norm = nn.BatchNorm1d(channels, eps=1e-3)
    for tensor, low, high in ((norm.weight, 0.5, 1.5), (norm.bias, -0.3, 0.3), (norm.running_mean, -0.3, 0.3),
                              (norm.running_var, 0.5, 2)):
        tensor.data.uniform_(low, high)
    norm.running_var[0] = 0.01
    norm.weight.data[0] = 0.1
    return norm


def block(inputs, outputs, *window, **more):
    return Chain(Conv(inputs, outputs, *window, **more), trained_norm(outputs), nn.ReLU())


class Residual(nn.Module):
    def __init__(self, channels, bias):
        super().__init__()
        self.conv1, self.bn1 = Conv(channels, channels, bias=bias), trained_norm(channels)
        self.conv2, self.bn2 = Conv(channels, channels, bias=bias), trained_norm(channels)
        self.relu = nn.ReLU(inplace=True)

    def forward(self, x):
        y = self.conv1(x)
        y = self.conv2(replace(y, features=self.relu(self.bn1(y.features))))
        return replace(y, features=self.relu(self.bn2(y.features) + x.features))


class Backbone(nn.Module):
    def __init__(self, preset):
        super().__init__()
        residual, self.decodes = preset == "centerpoint", preset == "unet"
        widths = [16, 16, 32, 64, 128 if residual else 64]
        self.conv_input = block(4, 16)
        for stage, (before, width) in enumerate(zip(widths, widths[1:]), 1):
            down = [block(before, width, 3, 2, (0, 1, 1) if stage == 4 else 1, key=stage)] if stage > 1 else []
            rest = [Residual(width, True) if residual else block(width, width)
                    for _ in range(2 if residual or down else 1)]
            self.add_module(f"conv{stage}", Chain(*down, *rest))
            if self.decodes:
                self.add_module(f"conv_up_t{stage}", Residual(width, False))
                self.add_module(f"conv_up_m{stage}", block(2 * width, width))
                self.add_module(*((f"inv_conv{stage}", block(width, before, key=stage, inverse=True)) if down else
                                  ("conv5", Chain(block(16, 16)))))
        self.conv_out = block(widths[-1], 128, (3, 1, 1), (2, 1, 1), 0)

    def forward(self, x):
        stages = [self.conv_input(x)]
        for stage in 1, 2, 3, 4:
            stages.append(getattr(self, f"conv{stage}")(stages[-1]))
        out, x = self.conv_out(stages[-1]), stages[-1]
        for stage in (4, 3, 2, 1) if self.decodes else ():
            lateral = getattr(self, f"conv_up_t{stage}")(stages[stage])
            both = replace(lateral, features=torch.cat((x.features, lateral.features), dim=1))
            merged = getattr(self, f"conv_up_m{stage}")(both)
            fewer = both.features.view(len(both.features), merged.features.shape[1], -1).sum(dim=2)
            out = x = getattr(self, f"inv_conv{stage}" if stage > 1 else "conv5")(
                replace(merged, features=merged.features + fewer))
        return out


def some_sites(shape=(25, 15, 16), share=0.04):
    indices = (torch.rand(2, *shape) < share).nonzero().int()
    return Sites(torch.randn(len(indices), 4), indices[torch.randperm(len(indices))], shape)
