"""Files saved with skops, which builds only the types that it is told to trust."""

import re
from pathlib import Path
from typing import Any

from skops import io

from forestviz.errors import DataError
from forestviz.importers.damage import Damage
from forestviz.text.messages import model_files as messages

# Beyond those that skops trusts by itself, such as scikit-learn's estimators and numpy's arrays.
_TRUSTED = (
    r"sklearn\.tree\._tree\.Tree",
    r"sklearn\.ensemble\._hist_gradient_boosting\.predictor\.TreePredictor",
    r"functools\.partial|sklearn\.utils\.validation\.check_array",  # Histogram boosting with categories.
    r"xgboost\.(core\.Booster|sklearn\.XGB(RF)?(Classifier|Regressor))",
    r"lightgbm\.(basic\.Booster|sklearn\.LGBM(Classifier|Regressor))|collections\.OrderedDict",
    # The steps of pipelines.
    r"numpy\.dtype|sklearn\.compose\._column_transformer\.make_column_selector",
    r"sklearn\.feature_selection\._univariate_selection\.(chi2|f_classif|f_regression|r_regression)",
    r"sklearn\.feature_selection\._mutual_info\.mutual_info_(classif|regression)",
    # Searches.
    r"sklearn\.model_selection\._split\.[A-Z]\w*(Fold|Split|Out)",
    r"sklearn\.metrics\._scorer\._(Passthrough|Multimetric)?Scorer",
    r"sklearn\.metrics\._(classification|ranking|regression)\.[a-z]\w*_(score|error|loss|deviance)",
)


def load_skops(path: Path) -> Any:
    try:
        needed = io.get_untrusted_types(file=path)
        if untrusted := [name for name in needed if not re.fullmatch("|".join(_TRUSTED), name)]:
            raise DataError(messages.untrusted_types(untrusted))
        return io.load(path, trusted=needed)
    except DataError:
        raise
    except ModuleNotFoundError as error:
        raise DataError(messages.needs_library(str(error.name))) from error
    except Exception as error:  # Each type that is built fails in its own way.
        raise Damage(messages.unreadable_part()) from error
