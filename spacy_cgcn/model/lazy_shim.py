"""A shim whose network exists only once it has been started or loaded."""

from typing import Any

from thinc.api import PyTorchShim


class LazyShim(PyTorchShim):
    """A subclass is made from `settings` alone, and gives no bytes until it is ready."""

    def __init__(self, settings: Any) -> None:
        super().__init__(None)
        self._settings = settings

    @property
    def is_ready(self) -> bool:
        return self._model is not None

    def to_device(self, device_type: str, device_id: int) -> None:
        if self.is_ready:
            super().to_device(device_type, device_id)

    def __reduce__(self) -> tuple[type, tuple[Any], bytes]:
        # As bytes, since multiprocessing would hand over every tensor as an open file.
        return type(self), (self._settings,), self.to_bytes()

    def __setstate__(self, weights: bytes) -> None:
        self.from_bytes(weights)
