"""Files saved with skops, which builds only the types that it is told to trust."""

from pathlib import Path
from typing import Any

from skops import io

from forestviz.errors import DataError
from forestviz.importers.damage import Damage
from forestviz.text.messages import model_files as messages

# Beyond those that skops trusts by itself, such as scikit-learn's estimators and numpy's arrays.
_TRUSTED = frozenset({"sklearn.tree._tree.Tree"})


def load_skops(path: Path) -> Any:
    try:
        needed = io.get_untrusted_types(file=path)
        if untrusted := [name for name in needed if name not in _TRUSTED]:
            raise DataError(messages.untrusted_types(untrusted))
        return io.load(path, trusted=needed)
    except DataError:
        raise
    except ModuleNotFoundError as error:
        raise DataError(messages.needs_library(str(error.name))) from error
    except Exception as error:  # Each type that is built fails in its own way.
        raise Damage(messages.unreadable_part()) from error
