"""What the package's transformers share."""

from typing import Any, Self

from sklearn.base import TransformerMixin

from sklearn_quote._core.base import RaggedEstimator
from sklearn_quote._core.samples import Array, ragged


class RaggedTransformer(TransformerMixin, RaggedEstimator, auto_wrap_output_keys=None):
    """Adds keys to the dicts of ragged samples.

    scikit-learn's own `set_output` would make one DataFrame of all samples, so it is turned off.
    """

    keys_in_: list[str] | None = None
    _output = "default"

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(auto_wrap_output_keys=None, **options)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose what a transformed sample is: a list of dicts ("default"), or "pandas"."""
        if transform not in (None, "default", "pandas"):
            raise ValueError(f'transform must be "default", "pandas" or None, not {transform!r}')
        if transform is not None:
            self._output = transform
        return self

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """List the keys of the transformed dicts: those that `fit` saw, and then the new ones."""
        given = self.keys_in_ if input_features is None else list(input_features)
        return ragged(dict.fromkeys([*(given or ()), *self._added_keys()]))

    def __sklearn_clone__(self) -> Self:
        twin = super().__sklearn_clone__()
        return twin if self._output == "default" else twin.set_output(transform=self._output)

    def _added_keys(self) -> list[str]:
        raise NotImplementedError

    def _as_output(self, samples: Any) -> Any:
        if self._output == "default":
            return samples
        from pandas import DataFrame

        keys = self.get_feature_names_out().tolist() if self.keys_in_ is not None else []
        frames = (DataFrame(sample) for sample in samples)
        return [frame.reindex(columns=list(dict.fromkeys([*keys, *frame]))) for frame in frames]
