"""The least NumPy that grows a Gini tree, to show how quick a single tree could ever be.

It takes two classes and finite numbers, checks nothing, keeps no tree and cannot predict.
"""

import numpy as np

from course_lib.arrays import Floats, Ints

FINISHED = 255


def count_nodes(X: Floats, y: Ints) -> int:
    """Grow the whole tree from sorted lists, a level at a time, and give its number of nodes."""
    cells, upto = X.T.copy(), np.arange(len(y) + 1)
    order, lists = cells.argsort(axis=1), np.arange(len(cells))[:, None]
    sizes, ones, n_nodes = np.array([len(y)]), np.array([y.sum()]), 1
    leaf_of = np.empty(len(y), dtype=np.uint8)
    while n_leaves := len(sizes):
        length, leaf = order.shape[1], upto[:n_leaves].repeat(sizes)
        ends = np.add.accumulate(sizes)
        starts = ends - sizes
        n_left = upto[1 : length + 1] - starts[leaf]
        ones_left = np.add.accumulate(y.take(order), axis=1)
        ones_left -= (np.add.accumulate(ones) - ones)[leaf]
        gain = np.square(ones_left - (ones / sizes)[leaf] * n_left)
        gain /= n_left * (sizes[leaf] - n_left) + 1e-300
        values = cells.take(order + lists * len(y))
        gain[:, :-1][values[:, 1:] == values[:, :-1]] = gain[:, ends - 1] = -1

        highest = np.maximum.reduceat(gain, starts, axis=1)
        enough = np.maximum.reduce(highest) * (1 - 1e-10)
        winning = (highest >= enough).argmax(axis=0)[leaf] * length + upto[:length]
        tied = (gain.take(winning) >= enough[leaf]).nonzero()[0]
        cut = tied[tied.searchsorted(starts)]

        children = np.empty((2, 2 * n_leaves), dtype=np.intp)  # their rows, and their ones
        children[0, ::2], children[1, ::2] = n_left[cut], ones_left.take(winning[cut])
        children[0, 1::2], children[1, 1::2] = sizes - children[0, ::2], ones - children[1, ::2]
        mixed = (children[1] % children[0]).nonzero()[0]
        number = np.full(2 * n_leaves, FINISHED, dtype=np.uint8)
        number[mixed] = upto[: len(mixed)]
        leaf_of[order.take(winning)] = number[leaf + leaf + (upto[:length] > cut[leaf])]
        sizes, ones, n_nodes = children[0][mixed], children[1][mixed], n_nodes + 2 * n_leaves
        by_leaf = leaf_of.take(order).argsort(axis=1, kind="stable")
        order = order.take(by_leaf[:, : np.add.reduce(sizes)] + lists * length)
    return n_nodes
