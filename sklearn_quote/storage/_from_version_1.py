"""Rewrite the manifest of a version 1 file as that of version 2."""

from typing import Any

Node = dict[str, Any]

# Version 1 named each type by its Python class.
TYPE_NAMES = {
    "ChainCRF": "chain_crf",
    "Chooser": "selector",
    "DecisionTreeClassifier": "decision_tree",
    "DependencyParser": "dependency_parser",
    "ETLCommittee": "etl_committee",
    "ETLQuoteExtractor": "etl_extractor",
    "ETLTagger": "etl_tagger",
    "EntropyGuidedFeatures": "entropy_guided_features",
    "EntropyGuidedTemplates": "entropy_guided_templates",
    "Enumeration": "enumeration",
    "FeatureIndex": "feature_index",
    "Grammar": "part_of_speech_tagger",
    "IntervalScheduling": "interval_scheduling",
    "Language": "language",
    "LinearModel": "linear_model",
    "MaximumBranching": "maximum_branching",
    "MostFrequentLabel": "most_frequent_label",
    "ParserModel": "parser_model",
    "PerceptronQuoteExtractor": "perceptron_extractor",
    "Pipeline": "pipeline",
    "Progress": "perceptron_state",
    "Proposer": "proposer",
    "Resolver": "speaker_resolver",
    "Rule": "rule",
    "RuleQuoteExtractor": "rule_extractor",
    "SelfTrainingTagger": "self_training_tagger",
    "StructuredPerceptron": "structured_perceptron",
    "TBLTagger": "tbl_tagger",
    "Template": "rule_template",
    "TokenClassifier": "token_classifier",
    "TokenFeatures": "token_features",
    "Viterbi": "viterbi",
}


def migrate(node: Any) -> Any:
    """Return the version 2 form of a node, from the innermost objects outwards."""
    if isinstance(node, list):
        return [migrate(member) for member in node]
    if not isinstance(node, dict):
        return node
    node = {key: migrate(member) for key, member in node.items()}
    if "class" in node:
        name = node.pop("class")
        node["type"] = TYPE_NAMES.get(name, name)
    return node
