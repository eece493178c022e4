"""Numeric arrays inside documents."""

from math import prod
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from tunery_proto.base import Document

ITEM_BYTES = {"float64": 8, "int64": 8, "int32": 4, "uint8": 1}


class PackedArray(Document):
    """An array as its bytes, so that NaN and infinity survive JSON. See `tunery_core.arrays`."""

    dtype: Literal["float64", "int64", "int32", "uint8"] = "float64"
    shape: tuple[NonNegativeInt, ...] = Field(default=(0,), min_length=1, max_length=4)
    data: str = Field(default="", repr=False)
    """Base64 of the little-endian items, row by row."""

    @model_validator(mode="after")
    def _data_fills_the_shape(self) -> Self:
        size = prod(self.shape) * ITEM_BYTES[self.dtype]
        if len(self.data) != (size + 2) // 3 * 4:
            raise ValueError(f"the data is not {size} bytes long, as the shape {self.shape} needs")
        return self
