import numpy as np

from forestviz.importers.subsets import Subsets
from forestviz.model.split import Split


def test_sets_are_read_back_from_masks_and_lists():
    random = np.random.default_rng(0)
    n_categories = random.choice([1, 5, 52, 53, 54, 200], 300)
    sets = [random.permutation(count)[: random.integers(count + 1)] for count in n_categories]
    is_chosen = random.random(len(sets)) < 0.5
    thresholds, listed = Subsets.of(dict(enumerate(sets))).complemented(is_chosen, n_categories).written()
    for codes, count, is_complement, threshold in zip(sets, n_categories, is_chosen, thresholds, strict=True):
        expected = tuple(code for code in range(count) if (code in codes) != is_complement)
        assert Split.read_listed(threshold, listed) == expected
