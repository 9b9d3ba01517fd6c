"""In the build with bounds checks, this runs before every read and write."""

from glyphfx.native.bounds_checks import LentMemory
from kernels.language.functions import kernel


@kernel
def check_access(lent: LentMemory, address: int, size: int) -> None:
    """Notes the first access that lies in no one span."""
    low, high = 0, lent.span_count
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if lent.spans[middle].start <= address else (low, middle)
    inside = low > 0 and 0 <= size <= lent.spans[low - 1].stop - address
    if size and not inside and not lent.stray_size:
        lent.stray_address, lent.stray_size = address, size
