"""Put a node's rows in the order of one column.

The result is a list of runs, each the summed rows of one code and one slot, with missing values first. A
histogram makes them when the node has many rows per code, and a sort otherwise. Both are exact.
"""

import numpy as np

from forestviz.kernels.jit import inner
from forestviz.kernels.records import Array, Scratch, Totals

MAX_DIGIT_BITS = 11
_CELLS_PER_ROW = 3
_FEW_KEYS = 24
HIGH_HALF = np.uint64(32)


@inner
def make_runs(codes: Array, totals: Totals, scratch: Scratch) -> int:
    """Fill `scratch.runs` and return how many there are, or 0 if the column is constant at this node."""
    entries, keys, runs = scratch.entries, scratch.keys, scratch.runs
    n = totals.n_entries
    low, high = np.uint32(0xFFFFFFFF), np.uint32(0)
    for i in range(n):
        code = codes[entries[i].row]
        keys[i] = np.uint64(code) << HIGH_HALF | np.uint64(i)
        low, high = min(low, code), max(high, code)
    if low == high:
        return 0

    span = int(np.int64(high) - np.int64(low))
    n_cells = (span + 1) << totals.slot_bits
    if n_cells <= min(_CELLS_PER_ROW * n, len(scratch.cells)):
        return _runs_by_histogram(np.uint64(low), n_cells, totals, scratch)

    sort_keys(keys[:n], np.uint64(low), span, scratch)
    for i in range(n):
        entry, run = entries[np.uint32(keys[i])], runs[i]
        run.amount, run.weight, run.count = entry.amount, entry.weight, 1
        run.code, run.slot = keys[i] >> HIGH_HALF, entry.slot
    return n


@inner
def _runs_by_histogram(low: np.uint64, n_cells: int, totals: Totals, scratch: Scratch) -> int:
    entries, cells = scratch.entries, scratch.cells
    bits = np.uint64(totals.slot_bits)
    for i in range(totals.n_entries):
        entry = entries[i]
        cell = cells[((scratch.keys[i] >> HIGH_HALF) - low) << bits | np.uint64(entry.slot)]
        cell.amount += entry.amount
        cell.weight += entry.weight
        cell.count += 1
    n_runs = 0
    for i in range(
        n_cells
    ):  # An empty cell is copied too, then overwritten: there is no branch to mispredict.
        cell, run = cells[i], scratch.runs[np.uint64(n_runs)]
        run.amount, run.weight, run.count = cell.amount, cell.weight, cell.count
        run.code, run.slot = low + (np.uint64(i) >> bits), i & ((1 << totals.slot_bits) - 1)
        n_runs += cell.count > 0
        cell.amount, cell.weight, cell.count = 0.0, 0.0, 0
    return n_runs


@inner
def sort_keys(keys: Array, low: np.uint64, span: int, scratch: Scratch) -> None:
    """Sort distinct keys whose high halves lie from `low` to `low + span` and whose low halves ascend."""
    n = len(keys)
    source, target = keys, scratch.spare_keys[:n]
    if n <= _FEW_KEYS:  # Counting the smaller keys beats any sort that branches.
        for i in range(n):
            rank = 0
            for j in range(n):
                rank += keys[j] < keys[i]
            target[np.uint64(rank)] = keys[i]
        source = target
    else:
        total_bits = bit_length(span)
        widest = min(bit_length(n) + 1, MAX_DIGIT_BITS)
        n_passes = (total_bits + widest - 1) // widest
        for digit in range(n_passes):
            bits = (total_bits + n_passes - 1) // n_passes
            _sort_by_digit(source, target, low, digit * bits, scratch.buckets[: 1 << bits])
            source, target = target, source
        if n_passes % 2 == 0:
            return
    for i in range(n):
        keys[i] = source[i]


@inner
def _sort_by_digit(source: Array, target: Array, low: np.uint64, shift: int, buckets: Array) -> None:
    mask = np.uint64(len(buckets) - 1)
    for bucket in range(len(buckets)):
        buckets[bucket] = 0
    for i in range(len(source)):
        buckets[((source[i] >> HIGH_HALF) - low) >> np.uint64(shift) & mask] += 1
    start = 0
    for bucket in range(len(buckets)):
        start, buckets[bucket] = start + buckets[bucket], start
    for i in range(len(source)):
        digit = ((source[i] >> HIGH_HALF) - low) >> np.uint64(shift) & mask
        target[buckets[digit]] = source[i]
        buckets[digit] += 1


@inner
def bit_length(number: int) -> int:
    bits = 0
    while number >> bits:
        bits += 1
    return bits


@inner
def end_of_code(runs: Array, start: int) -> int:
    """Where the runs that share the code of `runs[start]` end."""
    stop = start + 1
    while stop < len(runs) and runs[stop].code == runs[start].code:
        stop += 1
    return stop
