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
    "Proposer": "tagging_models",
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
RENAMED = {
    "ETLQuoteExtractor": {"grammar_": "tagger_"},
    "Grammar": {"tagger": "model"},
    "Proposer": {"frames": "sources"},
    "StructuredPerceptron": {"progress_": "state_"},
}
# Version 1 divided a model's scores by its number of feature templates.
PROPOSER_SCALES = {"cues": 57, "contents": 78, "sources": 78}
SPEAKER_SCALE = 85
SELECTOR_COLUMNS = 57
SELECTOR_CONJUNCTIONS = """
    order kind cuts_marks; order kind cue_speech cue_opening; order cue kind; cue first_tag order;
    cue first; order before after kind; order direction source_after source_before before after;
    order direction kind source_shape; order direction capitals length; after following_tag kind;
    order kind left_in_marks following_cue; cue direction; order break_start break_end cue_opening;
    order kind preceding following_gap; order source_first source_last direction cue_tag
"""


def migrate(node: Any) -> Any:
    """Return the version 2 form of a node, from the innermost objects outwards."""
    if isinstance(node, list):
        return [migrate(member) for member in node]
    if not isinstance(node, dict):
        return node
    node = {key: migrate(member) for key, member in node.items()}
    if "class" not in node:
        return node
    name = node.pop("class")
    node["type"], renamed = TYPE_NAMES.get(name, name), RENAMED.get(name, {})
    for section in node.keys() & {"parameters", "fitted"}:
        node[section] = {renamed.get(key, key): value for key, value in node[section].items()}
    if name == "EntropyGuidedFeatures":
        node["parameters"] |= {"min_count": 1, "backoff": False}
    if name == "PerceptronQuoteExtractor" and node["fitted"]:
        node["fitted"] = _stages(node["parameters"], node["fitted"])
    return node


def _stages(parameters: Node, fitted: Node) -> Node:
    """Make an estimator of each of the extractor's parts. All share one preprocessor."""
    word_features = {"type": "word_list_features", "parameters": {}, "id": 0}
    parts = {
        "language": fitted["language_"],
        "tagger": fitted["grammar_"],
        "word_features": word_features,
    }

    def stage(name: str, own_parameters: Node, own_fitted: Node) -> Node:
        settings = {"learner": parameters["perceptron"], **own_parameters}
        state = {"preprocessor_": {"same_as": 1}, **own_fitted}
        return {"type": name, "parameters": settings, "fitted": state}

    proposer, speakers = fitted["proposer_"], fitted["resolver_"]["parameters"]["model"]
    for name, scale in PROPOSER_SCALES.items() if proposer else ():
        proposer["parameters"][name]["parameters"]["scale"] = scale
    if speakers:
        speakers["parameters"]["scale"] = SPEAKER_SCALE
    speaker_model = {"type": "speaker_model", "parameters": {"chooser": speakers}}
    # These were constants, which must stay if the defaults change.
    limits = {"cue_threshold": -1.2, "n_contents": 7, "max_gap": 3.5}
    selector = {"features": parameters["features"], "bonus": 0.5}
    chooser = _selector_state(fitted["chooser_"]) | {"features_setting_": parameters["features"]}
    stages = {
        "word_features": {"same_as": 0},
        "proposer": stage("tagging_proposer", limits, {"models_": proposer}),
        "selector": stage("selector", selector, chooser),
        "speaker_resolver": stage("speaker_resolver", {}, {"model_": speaker_model}),
    }
    return {
        "preprocessor_": {"type": "preprocessor", "parameters": parts, "id": 1},
        "stages_": {"keys": list(stages), "values": list(stages.values())},
    }


def _selector_state(chooser: Node | None) -> Node:
    if chooser is None:
        return {"features_": None, "model_": None, "calibration_": None}
    parts = chooser["parameters"]
    tree = parts["features"]["fitted"]
    learned = {tuple(template["tuple"]) for template in tree["templates_"]}
    binned = tree["bins_"]["keys"]
    added = {template for template in learned if len(template) > 1 or template[0] in binned}
    written = {tuple(template.split()) for template in SELECTOR_CONJUNCTIONS.split(";")}
    parts["model"]["parameters"]["scale"] = SELECTOR_COLUMNS + len(written | added)
    return {f"{name}_": parts[name] for name in ("features", "model", "calibration")}
