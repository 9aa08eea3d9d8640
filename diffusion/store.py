"""One budget of host memory for the features of all inversions."""

from collections.abc import Collection, Iterable, Mapping
from weakref import WeakKeyDictionary

from ..attention.features import Branch, Features, Layer, LayerInput


class Shelf:
    """One inversion's kept features. They go when it does, or earlier if room is needed."""

    def __init__(self, store: "FeatureStore") -> None:
        self._store = store
        self._entries: dict[tuple[int, Layer], Mapping[Branch, LayerInput]] = {}
        self.nbytes = 0

    def get(self, step: int, layers: Iterable[Layer]) -> Features:
        """Those of `layers` that are still here."""
        self._store.touch(self)
        return {
            layer: self._entries[step, layer] for layer in layers if (step, layer) in self._entries
        }

    def put(self, step: int, features: Features, in_use: Collection["Shelf"] = ()) -> None:
        """Keep `features` if room can be made without taking from this shelf or those in use."""
        self._store.touch(self)
        size = sum(map(_size, features.values()))
        if self._store.make_room(size, spare={self, *in_use}):
            self._entries.update(((step, layer), entry) for layer, entry in features.items())
            self.nbytes += size

    def release(self, size: int) -> None:
        """Drop at least `size` bytes, or everything."""
        target = max(self.nbytes - size, 0)
        while self.nbytes > target:
            self.nbytes -= _size(self._entries.popitem()[1])


class FeatureStore:
    """Takes room from the inversion that was used longest ago.

    Inversions in use never take from each other: a run that needs more than the budget would
    otherwise drop each step just before the next run asks for it.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._shelves: WeakKeyDictionary[Shelf, None] = WeakKeyDictionary()  # oldest first

    @property
    def nbytes(self) -> int:
        return sum(shelf.nbytes for shelf in self._shelves)

    def touch(self, shelf: Shelf) -> None:
        self._shelves.pop(shelf, None)
        self._shelves[shelf] = None

    def make_room(self, size: int, spare: Collection[Shelf]) -> bool:
        if size + sum(shelf.nbytes for shelf in spare) > self.budget:
            return False
        for shelf in list(self._shelves):
            excess = self.nbytes + size - self.budget
            if excess <= 0:
                break
            if shelf not in spare:
                shelf.release(excess)
        return True


def _size(entry: Mapping[Branch, LayerInput]) -> int:
    return sum(part.nbytes for part in entry.values())
