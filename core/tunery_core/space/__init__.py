"""Parameter spaces, with configurations held as rows of numbers."""

from tunery_core.space.arrays import Mask, Matrix, Vector
from tunery_core.space.model import Space

__all__ = ["Mask", "Matrix", "Space", "Vector"]
