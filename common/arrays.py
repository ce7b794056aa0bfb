"""Names for the arrays that cross module boundaries."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
"""Rows, columns and, if in colour, BGR. Eight bits unless the function says otherwise."""

Floats = NDArray[np.float64]
"""Points lie along the last axis as (x, y)."""

Flags = NDArray[np.bool_]
