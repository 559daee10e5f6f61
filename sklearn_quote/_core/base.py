"""What all of the package's estimators share."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted


class RaggedEstimator(BaseEstimator):
    """An estimator whose samples are texts or lists, not the rows of a matrix.

    `_defaults` builds what an estimator-valued parameter means by None.
    """

    _defaults: ClassVar[dict[str, Callable[[], Any]]] = {}
    _learns: ClassVar[bool] = True

    def __init_subclass__(cls, **options: Any) -> None:
        # Spelled out so that type checkers accept the options of scikit-learn's mixins.
        super().__init_subclass__(**options)

    def _check_loaded(self) -> None:
        """Raise a ValueError if attributes from a model file have bad values."""

    def _resolved(self, name: str) -> Any:
        given = getattr(self, name)
        return self._defaults[name]() if given is None else given

    def set_params(self, **params: Any) -> Self:
        """Set parameters. A nested one, such as ``tree__max_depth``, also reaches a default."""
        for name, default in self._defaults.items():
            is_nested = any(key.startswith(f"{name}__") for key in params)
            if is_nested and params.get(name, getattr(self, name)) is None:
                params[name] = default()
        return super().set_params(**params)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.requires_fit = tags.target_tags.required = self._learns
        return tags


def check_predictor(part: Any, name: str) -> None:
    """Raise a ValueError unless a part of a loaded model is a fitted estimator that predicts."""
    if not hasattr(part, "predict"):
        raise ValueError(f"its {name} cannot predict")
    check_is_fitted(part)
