from ._column_importance import column_importance as column_importance
from ._errors import Mistake as Mistake
from ._errors import quotation_errors as quotation_errors
from ._explain import explain as explain
from ._feature_weights_display import FeatureWeightsDisplay as FeatureWeightsDisplay
from ._precision_recall_displays import (
    QuotationPrecisionRecallDisplay as QuotationPrecisionRecallDisplay,
)
from ._precision_recall_displays import TokenPrecisionRecallDisplay as TokenPrecisionRecallDisplay
from ._tagger_displays import RuleCurveDisplay as RuleCurveDisplay
from ._tagger_displays import TokenConfusionDisplay as TokenConfusionDisplay
from ._top_features import top_features as top_features
