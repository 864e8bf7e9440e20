"""Names for the arrays that the layers hand to each other."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Strings: TypeAlias = NDArray[np.str_]

Matrix: TypeAlias = Any
"""One row a clip: a float32 array or, for the thresholded spectrograms, a SciPy CSR array."""
