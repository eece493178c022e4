"""The array types of a space."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
"""A configuration. Per parameter: the index of its choice, or its number, or NaN when it is inactive."""

Matrix = NDArray[np.float64]
"""One configuration per row."""

Mask = NDArray[np.bool_]
