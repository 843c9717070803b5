"""Carries the times of a teacher's symbols over to a student's, which may spell a sentence otherwise."""

import numpy as np
from numpy.typing import ArrayLike
from rapidfuzz.distance import Levenshtein


def boundaries(student: str, teacher: str) -> dict[int, int]:
    """The places between a student's symbols that are also between the teacher's, with those places.

    Both spellings begin and end with the same marks.
    """
    same = [
        (block.a + i, block.b + i)
        for block in Levenshtein.editops(student, teacher).as_matching_blocks()
        for i in range(block.size)
    ]
    found = {0: 0}
    own_from = other_from = 0  # where the symbols that differ begin
    for own, other in same:
        if own - own_from == other - other_from:
            found |= {own_from + i: other_from + i for i in range(1, own - own_from + 1)}
        elif other == other_from:
            # What only the student has, such as a mark of length, is part of the sound before.
            if own_from:
                del found[own_from]
            found[own] = other
        elif own > own_from:
            found[own] = other
        # What only the teacher has, such as a mark of stress or a space, is thus part of the sound after.
        own_from, other_from = own + 1, other + 1
        found[own_from] = other_from
    return found


def carry_ends(student: str, teacher: str, ends: ArrayLike) -> np.ndarray:
    """When each of the student's symbols ends. Several that stand for one share its length evenly."""
    shared = boundaries(student, teacher)
    times = np.append(0, ends)[list(shared.values())]
    return np.interp(np.arange(1, len(student) + 1), list(shared), times)
