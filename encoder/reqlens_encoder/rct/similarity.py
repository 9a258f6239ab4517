"""RCT's three ways to compare vectors."""

import torch
from torch import Tensor, nn

from reqlens_encoder.rct.settings import Similarity


def similarities(kind: Similarity, requirements: Tensor, code: Tensor) -> Tensor:
    """Each requirement against each function."""
    with torch.autocast(code.device.type, enabled=False):
        requirements, code = requirements.float(), code.float()
        if kind == "euclidean":
            return (1 + torch.cdist(requirements, code)).reciprocal()
        if kind == "pearson":
            requirements = requirements - requirements.mean(dim=1, keepdim=True)
            code = code - code.mean(dim=1, keepdim=True)
        return nn.functional.normalize(requirements) @ nn.functional.normalize(code).T
