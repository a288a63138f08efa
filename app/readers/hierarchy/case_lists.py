"""Tells a flat list of cases from a report, so that a word in a name or title makes no total of its row."""

from collections.abc import Sequence

import numpy as np

from app.readers.hierarchy.cues import Cue, Cues, as_mask
from app.readers.hierarchy.sums import CONVINCING
from app.readers.hierarchy.tree import Breakdown
from app.readers.layout.region import Mask

# A report shows its structure more often than once in this many rows.
_ROWS_PER_ACCIDENT = 50


def are_accidents(is_total: Mask, breakdowns: Sequence[Breakdown], cues: Cues) -> bool:
    """A few rows amid a long list, which neither the arithmetic nor their place bears out."""
    if not 0 < is_total.sum() <= len(is_total) / _ROWS_PER_ACCIDENT or cues.section[-1] or cues.is_decreed.any():
        return False
    is_proven = any(own.is_complete and len(own.parts) > 1 and own.fit.evidence >= CONVINCING for own in breakdowns)
    is_at_an_end = (is_total & (cues.strength >= Cue.WORDED))[[0, 1, -3, -2, -1]].any()
    # Names and titles start with a capital, and "darunter Frauen" does not.
    is_said = cues.is_some_of & ~as_mask(cues.labels.str.contains(r"^\p{Lu}\p{Ll}*(?:$|[^:.\p{Ll}])"))
    return not (is_proven or is_at_an_end or np.any(is_said))
