"""Numpy arrays to and from documents."""

from base64 import b64decode, b64encode
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tunery_proto.arrays import ITEM_BYTES, PackedArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def pack(values: ArrayLike) -> PackedArray:
    """Types that a packed array lacks are widened: other floats to float64, other integers to int64."""
    array = np.asarray(values)
    widened = "float64" if array.dtype.kind == "f" else "int64"
    dtype = array.dtype.name if array.dtype.name in ITEM_BYTES else widened
    data = array.astype(np.dtype(dtype).newbyteorder("<"), copy=False).tobytes()
    return PackedArray.model_validate(
        {"dtype": dtype, "shape": array.shape, "data": b64encode(data).decode()}
    )


def unpack(packed: PackedArray) -> NDArray[Any]:
    """A new, writable array."""
    items = np.frombuffer(b64decode(packed.data), np.dtype(packed.dtype).newbyteorder("<"))
    return items.astype(packed.dtype).reshape(packed.shape)
