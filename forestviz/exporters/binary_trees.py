"""The one kind of tree that writers know: each split has two branches, and each leaf is one number."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from forestviz.exporters.expressions import Expression, case, combine, constant, where


@dataclass(eq=False, slots=True, repr=False)
class Fork:
    feature: int  # A position among the operands of the expression that holds the tree.
    test: float | tuple[int, ...]  # Values up to a cut go left, or these codes do.
    missing_share: float  # How much of a row without a value goes left.
    left: "Node"
    right: "Node"
    size: int  # The forks of its subtree.

    @property
    def shares_rows(self) -> bool:
        return 0 < self.missing_share < 1


Node = Fork | float


def size_of(node: Node) -> int:
    return node.size if isinstance(node, Fork) else 0


def forks_of(tree: Node) -> list[Fork]:
    """Each before its children."""
    forks = [tree] if isinstance(tree, Fork) else []
    for fork in forks:
        forks += [child for child in (fork.left, fork.right) if isinstance(child, Fork)]
    return forks


def as_expression(tree: Node, features: Sequence[Expression]) -> Expression:
    """Only the smaller branch of a fork is nested, so that a deep tree stays within any parser's limit."""
    chains: dict[Fork, list[Expression]] = {}  # The operands of a case, from the last to the first.

    def chain_of(node: Node) -> list[Expression]:
        return chains.pop(node) if isinstance(node, Fork) else [constant(node)]

    def whole(node: Node) -> Expression:
        chain = chain_of(node)
        return chain[0] if len(chain) == 1 else Expression("case", tuple(reversed(chain)))

    for fork in reversed(forks_of(tree)):
        feature = features[fork.feature]
        if fork.shares_rows:
            sides = [(True, fork.left, fork.missing_share), (False, fork.right, 1 - fork.missing_share)]
            parts = [
                case(
                    [(_takes(fork, feature, is_left), whole(child) * where(feature.is_missing, share, 1))], 0
                )
                for is_left, child, share in sides
                if child != 0
            ]
            chains[fork] = [combine("+", parts)]
        else:
            is_left = size_of(fork.left) <= size_of(fork.right)
            smaller, larger = (fork.left, fork.right) if is_left else (fork.right, fork.left)
            chains[fork] = chain_of(larger)
            chains[fork] += whole(smaller), _takes(fork, feature, is_left)
    return whole(tree)


def _takes(fork: Fork, feature: Expression, is_left: bool) -> Expression:
    """Whether any share of a row takes that branch."""
    takes_missing = fork.missing_share > 0 if is_left else fork.missing_share < 1
    if fork.test == math.inf and takes_missing != is_left:
        return feature.is_known if is_left else feature.is_missing
    if isinstance(fork.test, tuple):
        known = feature.among(fork.test, is_negated=not is_left)
    else:
        known = feature <= fork.test if is_left else feature > fork.test
    return known | feature.is_missing if takes_missing else known
