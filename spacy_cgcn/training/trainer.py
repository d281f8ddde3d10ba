"""All that a tagger holds only while it is trained. None of it is saved with the pipeline."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from thinc.api import Adam, Optimizer, torch2xp, xp2torch
from torch import Tensor

from ..errors import InputError
from ..model import growing
from ..model.adam import is_adam
from ..model.nn.adversarial import ENTITIES, WORDS, AdversarialTagger
from ..model.passages import Passages
from ..model.shim import TaggerShim
from ..model.tensor_files import from_json_tensor, json_tensor
from .batching import SoftTargetBatches
from .distillation.soft_targets import SoftTargets
from .distillation.teacher import score_tags
from .optimizer import TaggerOptimizer
from .segmented import SegmentedText
from .sentences import NameSwapper, Run, Sentence, to_passages


class Trainer:
    """Each step learns from a batch of labelled sentences, and from one of each side task.

    The side tasks are word segmentation and a teacher's soft targets, where they are given.
    """

    def __init__(
        self,
        shim: TaggerShim,
        *,
        segmented: SegmentedText | None = None,
        soft_targets: SoftTargets | None = None,
    ) -> None:
        self.shim, self.segmented = shim, segmented
        self._soft: SoftTargetBatches | None = None
        if soft_targets:
            # spaCy seeds `random` from [system] seed.
            self._soft = SoftTargetBatches(soft_targets, seed=random.getrandbits(31))
        self._swap_names = NameSwapper()
        self._settings: Optimizer | None = None
        self._optimizer: TaggerOptimizer | None = None

    def __reduce__(self) -> tuple[type, tuple[TaggerShim]]:
        return Trainer, (self.shim,)  # Other processes only predict.

    def grow(self, *, labels: Sequence[str] = (), text: str = "") -> None:
        """Make room for `labels` and the characters of folded `text`, in the optimizer too."""
        if labels and self._soft:
            raise InputError(f"the lessons lack the label {labels[0]}; train their teachers on it")
        network, inventory = self.shim.network, self.shim.inventory
        characters = inventory.new_characters(text)
        if not labels and not characters:
            return
        shapes = {name: weight.shape for name, weight in network.named_parameters()}
        if labels:
            inventory = growing.add_labels(inventory, network, labels)
        if characters:
            inventory = growing.add_characters(inventory, network, characters)
        self.shim.install(inventory, network)
        if smaller := self._current_optimizer():
            self._optimizer = TaggerOptimizer(network, smaller.settings)
            self._optimizer.restore(smaller.state())
        elif self._settings:
            self._enlarge_thinc_state(self._settings, shapes)

    def learn(self, batch: Sequence[Sentence], *, dropout: float, entity_swap: float) -> float:
        """Add a step's gradient, and return the labelled sentences' summed loss."""
        shim, network = self.shim, self.shim.network
        if entity_swap:
            batch = self._swap_names(batch, entity_swap)
        passages = to_passages(batch, shim.inventory.labels)
        if self._soft:
            self._imitate(self._soft.targets, next(self._soft), dropout)
        if self.segmented is None:
            return shim.backpropagate(network.loss, passages, dropout)
        assert isinstance(network, AdversarialTagger)
        words = self.segmented.sample(passages, shim.blueprint.segmentation_ratio)
        shim.backpropagate(partial(network.task_loss, task=WORDS), words, dropout)
        return shim.backpropagate(partial(network.task_loss, task=ENTITIES), passages, dropout)

    def rehearse(self, earlier: TaggerShim, texts: Sequence[str], *, dropout: float) -> float:
        """Add the gradient that keeps the answers on folded `texts` near those of `earlier`."""
        passages = Passages.filled(texts, 0)
        scores = torch.from_numpy(score_tags(earlier, passages))
        crf = earlier.network.crf.requires_grad_(False)
        targets = SoftTargets(earlier.inventory.labels, passages.text, scores, crf)
        return self._imitate(targets, targets.passages(targets.sentences()), dropout)

    def step(self, settings: Optimizer) -> None:
        self._settings = settings
        if is_adam(settings):
            self._optimizer_for(settings).step()
            self.shim.weights_changed()
        elif any(group.rate != 1 for group in self.shim.network.weight_groups()):
            raise InputError("learn_rate_factor needs the optimizer Adam.v1; use it")
        else:
            self._optimizer = None
            self.shim.finish_update(settings)

    def settings_behind(self, stand_in: Any) -> Optimizer:
        """`nlp.rehearse` passes no optimizer, only a function that has its rate and betas."""
        if isinstance(stand_in, Optimizer):
            return stand_in
        if self._settings is None:
            return Adam(
                stand_in.learn_rate, beta1=stand_in.b1, beta2=stand_in.b2, use_averages=False
            )
        self._settings.learn_rate = stand_in.learn_rate
        return self._settings

    @contextmanager
    def averaged(self, params: Mapping) -> Iterator[None]:
        """Use the weights' moving averages, if `params` are those of their optimizer."""
        optimizer = self._current_optimizer()
        if optimizer is None or (self.shim.id, "averaged") not in params:
            yield
            return
        self.shim.weights_changed()
        try:
            with optimizer.averaged():
                yield
        finally:
            self.shim.weights_changed()

    def state(self) -> dict[str, Tensor]:
        place = {"names": list(self._swap_names.names), "soft": self._soft and self._soft.place}
        optimizer = self._current_optimizer()
        return {"place": json_tensor(place)} | (optimizer.state() if optimizer else {})

    def restore(self, state: Mapping[str, Tensor], settings: Optimizer) -> None:
        place = from_json_tensor(state["place"])
        self._swap_names = NameSwapper(Run(*name) for name in place["names"])
        if self._soft:
            self._soft.seek(*place["soft"])
        if is_adam(settings):
            self._optimizer_for(settings).restore(state)

    def _imitate(self, targets: SoftTargets, passages: Passages, dropout: float) -> float:
        return self.shim.backpropagate(partial(targets.loss, self.shim.network), passages, dropout)

    def _current_optimizer(self) -> TaggerOptimizer | None:
        """None once other weights have been loaded, or these have moved to another device."""
        held = self._optimizer
        if held and (held.network is not self.shim.network or held.device != self.shim.device):
            self._optimizer = None
        return self._optimizer

    def _optimizer_for(self, settings: Optimizer) -> TaggerOptimizer:
        optimizer = self._current_optimizer()
        if optimizer is None or optimizer.settings is not settings:
            optimizer = self._optimizer = TaggerOptimizer(self.shim.network, settings)
        if settings.averages is not None:
            # spaCy asks for averaged weights only if the optimizer seems to hold some.
            settings.averages[self.shim.id, "averaged"] = np.zeros(0, np.float32)  # type: ignore[assignment]
        return optimizer

    def _enlarge_thinc_state(self, settings: Optimizer, shapes: Mapping[str, torch.Size]) -> None:
        """Optimizers other than Adam are thinc's own, which keep an array for each weight."""
        stores: list[Any] = [settings.mom1, settings.mom2, settings.averages or {}]
        for name, weight in self.shim.network.named_parameters():
            for store in stores:
                if (key := (self.shim.id, name)) in store and weight.shape != shapes[name]:
                    filling = weight if store is settings.averages else torch.zeros_like(weight)
                    larger = growing.enlarged(xp2torch(store[key]).reshape(shapes[name]), filling)
                    store[key] = torch2xp(larger.flatten() if store[key].ndim == 1 else larger)
