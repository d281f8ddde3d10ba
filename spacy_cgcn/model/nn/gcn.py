"""The character-level graph convolution (Char-GCN)."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from .embeddings import Embedder

# Past this share of all pairs, a matrix product is faster than following the edges.
_DENSE_GRAPH = 0.02


class CharGCN(Embedder):
    """H(l+1) = ReLU(Â·H(l)·W(l)), where Â averages a character with its neighbours.

    The input is one-hot, so W(0) is `table`, a row per character. With `residual` each layer adds
    to its input. Node i's neighbours are `neighbours[offsets[i]:offsets[i + 1]]`.
    """

    neighbours: Tensor
    offsets: Tensor

    def __init__(
        self, *, n_ids: int, n_edges: int, width: int, depth: int, residual: bool, laplacian: float
    ) -> None:
        super().__init__()
        self.width, self.reads = width, ("character",)
        self.depth, self.residual, self.laplacian = depth, residual, laplacian
        self.table = nn.Parameter(torch.randn(n_ids, width) * 0.1)
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(depth - 1))
        self.register_buffer("neighbours", torch.zeros(n_edges, dtype=torch.int32))
        self.register_buffer("offsets", torch.zeros(n_ids + 1, dtype=torch.int32))

    def forward(self, features: Mapping[str, Tensor]) -> Tensor:
        nodes, positions = self.hide_some(features["character"]).unique(return_inverse=True)
        return functional.embedding(positions, self._convolve(nodes, self.depth))

    def tables(self) -> dict[str, Tensor]:
        nodes = torch.arange(len(self.table), device=self.table.device)
        return {"character": self._convolve(nodes, self.depth)}

    def penalty(self, features: Mapping[str, Tensor]) -> Tensor | float:
        """λ·Σ Â_ij‖f_i − f_j‖² over the table's rows, averaged over the batch's characters i."""
        if not self.laplacian:
            return 0.0
        nodes = features["character"].unique()
        rows, edges = self._reach(nodes)
        table = functional.embedding(rows, self.table)
        own = table.index_select(0, torch.searchsorted(rows, nodes))
        # Expanding the square avoids a difference vector for every edge.
        means = self._average(torch.cat([table, table.square().sum(1, keepdim=True)], 1), *edges)
        distances = (own * (own - 2 * means[:, :-1])).sum(1) + means[:, -1]
        return self.laplacian * distances.mean()

    def _convolve(self, nodes: Tensor, depth: int) -> Tensor:
        """Rows `nodes` of H(depth), computed from just the rows that they depend on."""
        if depth == 0:
            return functional.embedding(nodes, self.table)
        rows, edges = self._reach(nodes)
        below = self._convolve(rows, depth - 1)
        mixed = self._average(below, *edges)
        output = (self.layers[depth - 2](mixed) if depth > 1 else mixed).relu()
        if self.residual:
            return output + below.index_select(0, torch.searchsorted(rows, nodes))
        return output

    def _reach(self, nodes: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """The sorted neighbours of `nodes`; each edge's place among them; each node's degree."""
        first = self.offsets[nodes].long()
        degrees = self.offsets[nodes + 1] - first
        shifts = (first - degrees.cumsum(0) + degrees).repeat_interleave(degrees)
        targets = self.neighbours[shifts + torch.arange(len(shifts), device=nodes.device)].long()
        reached = torch.zeros(len(self.table), dtype=torch.bool, device=nodes.device)
        reached[targets] = True
        return reached.nonzero()[:, 0], ((reached.cumsum(0) - 1)[targets], degrees)

    def _average(self, rows: Tensor, targets: Tensor, degrees: Tensor) -> Tensor:
        if len(self.neighbours) < _DENSE_GRAPH * len(self.table) ** 2:
            return functional.embedding_bag(targets, rows, degrees.cumsum(0) - degrees, mode="mean")
        adjacency = rows.new_zeros(len(degrees), len(rows))
        adjacency[torch.repeat_interleave(degrees), targets] = 1.0
        return adjacency @ rows / degrees[:, None]
