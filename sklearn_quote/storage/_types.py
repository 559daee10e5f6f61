"""The only types that a model file can hold, each under a name that never changes."""

from pkgutil import resolve_name

# A class may move or be renamed if its entry follows it. It is imported when a file needs it.
STORED_TYPES = {
    "decision_tree": "sklearn.tree:DecisionTreeClassifier",
    "pipeline": "sklearn.pipeline:Pipeline",
    "enumeration": "sklearn_quote.solvers:Enumeration",
    "interval_scheduling": "sklearn_quote.solvers:IntervalScheduling",
    "maximum_branching": "sklearn_quote.solvers:MaximumBranching",
    "viterbi": "sklearn_quote.solvers:Viterbi",
    "entropy_guided_features": "sklearn_quote:EntropyGuidedFeatures",
    "token_features": "sklearn_quote:TokenFeatures",
    "word_list_features": "sklearn_quote:WordListFeatures",
    "chain_crf": "sklearn_quote:ChainCRF",
    "structured_perceptron": "sklearn_quote:StructuredPerceptron",
    "feature_index": "sklearn_quote.linear._feature_index:FeatureIndex",
    "linear_model": "sklearn_quote.linear._model:LinearModel",
    "perceptron_state": "sklearn_quote.linear._perceptron_trainer:TrainingState",
    "entropy_guided_templates": "sklearn_quote:EntropyGuidedTemplates",
    "etl_committee": "sklearn_quote:ETLCommittee",
    "recoded_tagger": "sklearn_quote.tbl._chunk_encodings:RecodedTagger",
    "etl_tagger": "sklearn_quote:ETLTagger",
    "most_frequent_label": "sklearn_quote:MostFrequentLabel",
    "tbl_tagger": "sklearn_quote:TBLTagger",
    "rule": "sklearn_quote.tbl:Rule",
    "rule_template": "sklearn_quote.tbl:Template",
    "dependency_parser": "sklearn_quote:DependencyParser",
    "parser_model": "sklearn_quote.tagging._parser_model:ParserModel",
    "self_training_tagger": "sklearn_quote:SelfTrainingTagger",
    "token_classifier": "sklearn_quote:TokenClassifier",
    "language": "sklearn_quote.text:Language",
    "part_of_speech_tagger": "sklearn_quote.quotes._part_of_speech:PartOfSpeechTagger",
    "etl_extractor": "sklearn_quote:ETLQuoteExtractor",
    "perceptron_extractor": "sklearn_quote:PerceptronQuoteExtractor",
    "rule_extractor": "sklearn_quote:RuleQuoteExtractor",
    "preprocessor": "sklearn_quote.quotes._preprocessor:Preprocessor",
    "pointer_proposer": "sklearn_quote:CandidateProposer",
    "pointer_models": "sklearn_quote.quotes.stages.pointers._models:PointerModels",
    "tagging_proposer": "sklearn_quote:TaggingProposer",
    "tagging_models": "sklearn_quote.quotes.stages.tagging._models:TaggingModels",
    "selector": "sklearn_quote:CandidateSelector",
    "gazetteer": "sklearn_quote.quotes.speakers._lexicon:Gazetteer",
    "name_model": "sklearn_quote.quotes.speakers._context:NameModel",
    "speaker_model": "sklearn_quote.quotes.speakers._model:SpeakerModel",
    "speaker_resolver": "sklearn_quote:SpeakerResolver",
    "encoder_extractor": "sklearn_quote:EncoderQuoteExtractor",
    "encoder_features": "sklearn_quote:EncoderFeatures",
    "encoder_proposer": "sklearn_quote:EncoderProposer",
    "encoder_weights": "sklearn_quote.quotes.encoder._weights:EncoderWeights",
    "multilingual_speaker_resolver": (
        "sklearn_quote.quotes.encoder._speakers:MultilingualSpeakerResolver"
    ),
}


def stored_class(name: str) -> type:
    """Return the class that files call `name`."""
    if name not in STORED_TYPES:
        raise ValueError(f"it holds a {name!r}, which this release does not know")
    return resolve_name(STORED_TYPES[name])


def stored_name(cls: type) -> str | None:
    """Return what files call a class, or None if they cannot hold it."""
    for name, path in STORED_TYPES.items():
        if path.endswith(f":{cls.__name__}") and resolve_name(path) is cls:
            return name
    return None
