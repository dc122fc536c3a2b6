"""The builder's records, and the constants that the kernels share.

A tree under construction is an array of NODE; `routes` has the compact form of a finished one.
The root is node 0, siblings are adjacent, and a child comes after its parent.

One statistic serves classes and numbers: each row adds to the `target_sum` of one `output`. A class adds the
row's weight to its own output. A number adds weight × (value - an origin inside the node) to output 0.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestviz.kernels.by_address import by_address

Array = NDArray[Any]
Struct = Any  # One element of a record array. Writing to it writes to the array.

# How a node splits.
LEAF = 0
CUT = 1  # Values up to the threshold take branch 0, larger ones branch 1.
SUBSET = 2  # Unlisted categories take branch `missing & 1`, and listed ones the other of the first two.
EACH = 3  # A branch per category.

# Where a missing value goes.
FIRST = 0
LAST = 1
SPREAD = -1  # Down every branch, in proportion to their weights.
STOP = -2  # Nowhere: the node itself predicts.

CART, ID3, C45 = range(3)
NARROW = 256  # A column with fewer levels than this has one-byte codes.
LANE = 1032  # Cells between the four lanes of a histogram.
LEAST_WEIGHT = 1e-300  # Of a row that C4.5 has shared out again and again.
LEAST_SIDE = 1e-14  # Of the node's weight. What subtraction leaves of a lighter side is only rounding.
EXACT_TENS = 10.0 ** np.arange(23)  # The powers that a float holds exactly.
TIE = 1e-10  # Gains this close, relative to the node's impurity, are equal.

# A SUBSET's threshold has a bit set for each listed category, if all of them are below MASK_BITS. Otherwise
# it is -1 - p, where the tree's `listed` holds from position p a count and then the sorted categories.
MASK_BITS = 53

NODE = np.dtype(
    [
        ("threshold", "f8"),
        ("feature", "i4"),
        ("first_child", "i4"),
        ("kind", "i2"),
        ("missing", "i2"),
        ("n_children", "i4"),
        ("value_start", "u4"),  # The node's output is sparse: this range of the tree's indices and values.
        ("value_count", "u2"),
        ("label", "u2"),  # The heaviest class.
        ("weight", "f8"),
        ("impurity", "f8"),
    ]
)
COLUMN = np.dtype(
    [
        ("offset", "i8"),  # Where its codes start in `lows` and `highs`.
        ("place", "u4"),  # In `narrow` or `wide`.
        ("n_levels", "i4"),
        ("is_category", "?"),
        ("many_valued", "?"),  # C4.5 leaves such a column out of its average gain.
        ("direction", "i1"),  # 1 if a node's value may only rise with it, -1 if only fall, and otherwise 0.
    ],
    align=True,
)
DRAW = np.dtype([("weight", "f8"), ("row", "u4"), ("label", "u4")])
ENTRY = np.dtype([("target_sum", "f8"), ("weight", "f8"), ("count", "i8"), ("code", "u4"), ("output", "u4")])
GROUP = np.dtype([("weight", "f8"), ("count", "i8"), ("start", "i8"), ("code", "i8")])
CATEGORY = np.dtype(  # One value of a column with many, at a node. See `smoothing`.
    [
        ("start", "u4"),  # Its range of the entries.
        ("stop", "u4"),
        ("code", "u8"),
        ("count", "i8"),
        ("weight", "f8"),
        ("square_of_sum", "f8"),  # Of its rows' weighted residuals.
        ("n_distinct", "f8"),  # In these two, a set of copies is one row.
        ("squared_weights", "f8"),
        ("reliability", "f8"),
    ]
)
CANDIDATE = np.dtype(
    [
        ("gain", "f8"),  # The drop in weight × impurity; -inf where the column has no valid split.
        ("merit", "f8"),  # The gain even of a split that is refused. An audit leaves it per unit of weight.
        ("penalty", "f8"),  # What has been taken off both: by C4.5 for the cuts tried, or by smoothing.
        ("smoothing", "f8"),  # In rows, for a column with many values; otherwise 0. See `smoothing`.
        ("split_info", "f8"),  # Weight × the entropy of the branch sizes. For C4.5 and audits only.
        ("feature", "u4"),
        ("kind", "i4"),
        ("missing", "i4"),
        ("n_children", "i4"),
        ("left_code", "i4"),  # The codes on either side of a cut; `right_code` is 0 for "known or missing".
        ("right_code", "i4"),
        ("n_present", "i4"),  # How many categories a SUBSET has put in `Scratch.sides`.
        ("flip", "i4"),  # 1 if those sides are the wrong way round.
        ("standing", "i4"),  # Audits only.
    ],
    align=True,
)
# A candidate's standing: why it lost, or that it won.
UNSEARCHED, UNDRAWN, INVALID, PENALISED, GAINLESS, DISTRUSTED, BELOW_AVERAGE, BEATEN, TIED, WINNER = range(10)
BY_CHANCE = 10
PENDING_NODE = np.dtype(
    [
        ("key", "u8"),
        ("start", "i8"),
        ("stop", "i8"),
        ("node", "i4"),
        ("depth", "i4"),
        ("n_constant", "i4"),
        ("step", "i4"),
        ("first_class", "u4"),  # The parent's classes are this range of the tree's output indices.
        ("n_classes", "u4"),
        ("is_sharded", "i4"),  # Whether its rows are in `Histograms`, and not on the stack of draws.
        ("parent", "i4"),  # This and the next are for best-first growth only.
        ("parent_gain", "f8"),
        ("low", "f8"),  # The bounds on its value. See `monotonic`.
        ("high", "f8"),
    ]
)
VISIT, PREPARE, TRY_RAISED, DECIDE = range(
    4
)  # A pending node's step. Growing only visits; the rest are pruning's.

ROW = np.dtype([("row", "u4")])  # A DRAW that weighs 1.
# A node's range of one shard of rows, with the sum of their targets and of the squares.
SHARD = np.dtype([("start", "i8"), ("stop", "i8"), ("total", "f8"), ("squares", "f8")])
SCALE = np.dtype(  # Of a histogram. See `histogram_cells`.
    [
        ("origin", "f8"),  # What the targets are measured from.
        ("squares", "f8"),  # Of the targets of the node for which the scale was chosen.
        ("unit", "f8"),
        ("count_bits", "i8"),
    ]
)
JOB = np.dtype(  # See `shard_jobs`.
    [
        ("kind", "i8"),
        ("place", "i8"),
        ("sibling", "i8"),  # The place of the histogram that comes by subtraction, or else `place` again.
        ("depth", "i8"),
        ("node", "i8"),
        ("is_filled", "i8"),  # Whether a FILL came before.
        ("least_rows", "f8"),  # In a leaf.
        ("mean", "f8"),  # This and the next are for MOMENTS.
        ("n_tested", "i8"),
    ]
)


@by_address
class BinnedColumns(NamedTuple):
    """The training columns as small integers. Code 0 is a missing value."""

    narrow: Array  # uint8 (columns, rows): the columns whose codes fit, which spares the cache
    wide: Array  # uint32 (columns, rows): the others
    narrow_by_row: Array  # `narrow` turned round, for boosting's histograms; otherwise empty
    wide_by_row: Array  # For the small nodes of a tall table; otherwise empty
    histogram_starts: Array  # uint32, by narrow column: where its cells begin, and then where all end
    columns: Array  # COLUMN (columns,)
    lows: Array  # float64: the least value that has each code, column after column
    highs: Array  # float64: the greatest; the same unless codes are bins
    multiples: Array  # float64, by row: its set of copies' weight over its own; empty if all are 1 or unused


@by_address
class GrowerParams(NamedTuple):
    """What to score and when to stop."""

    algorithm: int
    entropy: bool  # Otherwise squares: Gini for classes, variance for numbers.
    n_classes: int  # 0 for regression.
    max_depth: int
    max_features: int
    min_split_rows: int
    min_leaf_rows: int
    min_leaf_weight: float
    min_gain: float
    smooths: bool  # Whether CART corrects the gain of a column with many values.
    pools_lone_values: bool  # Whether a value of one row then keeps nothing of its own mean.
    searches_all: bool  # Whether to search the columns that were not drawn too, and give each its standing.
    max_leaves: int = 0  # With 0 there is no limit, and the tree grows depth first.
    is_constrained: bool = False  # Whether the columns' directions count.
    is_release_8: bool = False  # Whether C4.5 has the rules that Quinlan's program adds to the textbook's.

    @staticmethod
    def fixed_fields() -> dict[str, Any]:
        """What every instance of the class has. Each class has a builder without what these rule out."""
        return {"has_histograms": False}

    @property
    def has_histograms(self) -> bool:
        return bool(self.fixed_fields()["has_histograms"])


_CART = {"algorithm": CART, "entropy": False, "is_release_8": False, "searches_all": False, "max_leaves": 0}


class BoostingParams(GrowerParams):
    """For gradient boosting on histograms."""

    @staticmethod
    def fixed_fields() -> dict[str, Any]:
        return _CART | {"has_histograms": True, "n_classes": 0}


class PlainParams(GrowerParams):
    """For a default forest, which is the first thing that the window trains."""

    @staticmethod
    def fixed_fields() -> dict[str, Any]:
        no_limits = {"min_leaf_rows": 1, "min_leaf_weight": 0.0, "is_constrained": False}
        return _CART | no_limits | {"has_histograms": False, "smooths": False}


class NodeStats(NamedTuple):
    """The node being split."""

    draws: Array  # DRAW: its rows
    n_outputs: int  # The classes present, renumbered from 0; 1 for regression.
    n_sums: int  # The same, but 1 for Gini on two classes: that is twice the variance of a 0 or 1.
    scale: float  # From the scores below to true impurity: 2 in that case, and otherwise 1.
    output_bits: int
    weight: float
    target_sum: float  # The sum in the last output, for numbers and two classes.
    score: float
    impurity: float  # Times weight.
    tolerance: float
    mean: float
    origin: float  # What a number's target sum is measured from.
    low: float  # The bounds on its value. See `monotonic`.
    high: float


@by_address
class Scratch(NamedTuple):
    """One thread's working memory. A search may borrow `spare_keys`, `buckets` and the `branch_` arrays."""

    outputs: Array  # uint32, by draw
    lane_outputs: Array  # uint32, by draw: the output in one of four lanes
    target_sums: Array  # float64, by draw; regression only
    branches: Array  # uint32, by draw
    keys: Array  # uint64
    spare_keys: Array
    buckets: Array  # uint32
    cells: Array  # float64 (3, cells): histograms of weight, target sum and count, all zero between uses
    entries: Array  # ENTRY
    spare_entries: Array
    left_scores: Array  # float64, by entry
    right_scores: Array
    left_weights: Array  # float64, by entry
    sums: Array  # float64, by output and side
    terms: Array
    output_weights: Array  # float64
    output_classes: Array  # uint16
    all_classes: Array  # uint16: 0, 1, 2 and so on
    class_lanes: Array  # float64, all zero between uses
    class_outputs: Array  # uint32, by class
    groups: Array  # GROUP: the categories present
    categories: Array  # CATEGORY: the same, in a column with many values
    # float64 (codes, 4), all zero between uses: Σ of 1, weight², (weight × residual)² and its square
    moments: Array
    output_means: Array  # float64
    group_target_sums: Array  # float64, by output and then by group, when groups are few
    subsets: Array  # float64 (5, subsets of few categories)
    sides: Array  # int32, laid out as `lows`: 2 × code + side, for the categories present
    candidates: Array  # CANDIDATE, in the order drawn
    column_order: Array  # uint32: the columns, in order between nodes
    swaps: Array  # uint32: how `column_order` was shuffled
    is_constant: Array  # bool, by column
    constants: Array  # uint32: a stack of the columns found constant on the way down
    branch_by_code: Array  # uint32
    branch_ends: Array  # int64
    branch_weights: Array  # float64


@by_address
class Histograms(NamedTuple):
    """What the threads that grow one boosted tree share. A place is that of a node in the pending stack."""

    targets: Array  # float64, by row
    rows: Array  # ROW (3, rows): see `shard_jobs.list_at`
    shards: Array  # SHARD (shards, places)
    scales: Array  # SCALE, by place
    cells: Array  # int64 (places, cells)
    bounds: Array  # float64 (places, narrow columns): the most that a split can gain
    columns: Array  # COLUMN, by narrow column
    moments: Array  # float64 (2, 4 × cells): halves of `Scratch.moments`, for the columns in `tested`
    tested: Array  # uint32: narrow columns with many values
    first_total: int  # The last cell of the first column, which holds all the rows.
    partials: Array  # int64 (threads, cells)
    blocks: Array  # int64 (threads, cells of a few columns)
    category_sums: Array  # int64 (threads, 2, NARROW)
    category_means: Array  # float64 (threads, NARROW)
    moment_blocks: Array  # float64 (threads, 2, 4 × cells of a few columns)
    job: Array  # JOB (1,)
    split: Array  # CANDIDATE (1,), for a PARTITION
    branch_by_code: Array  # That of the leading thread's `Scratch`
    leaves: Array  # Those of its `TreeBuffers`
    signals: Array  # See `signals`.


class NodeHistogram(NamedTuple):
    """One node's part of `Histograms`."""

    cells: Array  # Empty if it has none.
    scale: Array  # SCALE (1,)
    bounds: Array
    reached: float  # A gain that the search is sure to find.
    moments: Array


@by_address
class TreeBuffers(NamedTuple):
    """A tree under construction. Python enlarges the arrays when `grow` asks for room."""

    nodes: Array  # NODE
    output_indices: Array  # uint16
    values: Array  # float64
    listed: Array  # int32
    pending: Array  # PENDING_NODE: a stack of the nodes still to split
    draws: Array  # DRAW: a stack of their rows; the top pending node's rows are on top
    odd_draws: Array  # The same stack for nodes of odd depth, so that a split never overwrites its own rows.
    leaves: Array  # uint32, by row: where it ended; empty if that is not wanted
    used: Array  # int64: how much of each array above is in use
    needed: Array  # int64: how long each must be to go on


NODES, OUTPUT_INDICES, VALUES, LISTED, PENDING, DRAWS, ODD_DRAWS = range(
    7
)  # Positions in `used` and `needed`.
HEAPED, LEAVES = ODD_DRAWS + 1, ODD_DRAWS + 2  # Two more in `used`. See `best_first`.
DROPPED = -1  # The `kind` of a node that best-first growth has given up.
