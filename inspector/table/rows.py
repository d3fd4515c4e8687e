"""The two ways to name some of a table's rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
