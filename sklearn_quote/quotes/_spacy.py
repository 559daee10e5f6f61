"""The spaCy component. spaCy imports this module through an entry point; nothing else does."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.quotes._bundled import load_extractor
from sklearn_quote.storage._model_file import save_model

# spaCy serialises user data as msgpack, so a doc keeps plain dicts under this key.
_KEY = "sklearn_quote"
_MODEL_FILE = "extractor.model"


class QuotationComponent:
    """Sets ``doc._.quotations``, a list of `Quotation` with offsets into ``doc.text``."""

    def __init__(self, model: str, settings: dict[str, str]) -> None:
        self.model, self._settings = model, settings
        self._extractor: Any = None

    @property
    def extractor(self) -> Any:
        # Loaded on first use: a saved pipeline has its own copy, and the original may be gone.
        if self._extractor is None:
            self._extractor = load_extractor(self.model).set_params(**self._settings)
        return self._extractor

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            predicted = self.extractor.predict([doc.text for doc in batch])
            for doc, quotations in zip(batch, predicted, strict=True):
                _set_quotations(doc, quotations)
                yield doc

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        save_model(self.extractor, Path(path) / _MODEL_FILE)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        self._extractor = load_extractor(Path(path) / _MODEL_FILE).set_params(**self._settings)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(Path(folder))
            return Path(folder, _MODEL_FILE).read_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory() as folder:
            Path(folder, _MODEL_FILE).write_bytes(data)
            return self.from_disk(Path(folder))


class _JsonQuotation(Quotation, dict[str, Any]):
    """It is a dict of its fields too, since that is all that ``doc.to_json`` can write."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.update(vars(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quotation) and vars(self) == vars(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(Quotation(**vars(self)))

    def __repr__(self) -> str:
        return repr(Quotation(**vars(self)))


@Language.factory(
    "sklearn_quote",
    default_config={"model": None, "encoder": None, "device": None},
    assigns=["doc._.quotations"],
)
def make_component(
    nlp: Language, name: str, model: str | None, encoder: str | None, device: str | None
) -> QuotationComponent:
    """Build the component for `model`, a name or a file, or else for `nlp`'s language.

    `encoder` and `device` are parameters of an encoder model.
    """
    settings = {key: value for key, value in (("encoder", encoder), ("device", device)) if value}
    return QuotationComponent(model or nlp.lang or "en", settings)


def _get_quotations(doc: Doc) -> list[Quotation] | None:
    records = doc.user_data.get(_KEY)
    return None if records is None else [_JsonQuotation(**record) for record in records]


def _set_quotations(doc: Doc, quotations: Iterable[Quotation | dict[str, Any]] | None) -> None:
    """``doc.from_json`` gives dicts, or None."""
    doc.user_data[_KEY] = (
        None
        if quotations is None
        else [dict(each if isinstance(each, dict) else vars(each)) for each in quotations]
    )


Doc.set_extension("quotations", getter=_get_quotations, setter=_set_quotations, force=True)
