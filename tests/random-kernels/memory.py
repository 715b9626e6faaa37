"""Memory between two pages that fault."""

import ctypes
import mmap

LIBC = ctypes.CDLL(None)


class Fenced:
    """Holds `data` right before the second page, or right after the first."""

    def __init__(self, data: bytes, at_end: bool = True) -> None:
        page = mmap.PAGESIZE
        room = -(-len(data) // page) * page
        self.pages = mmap.mmap(-1, room + 2 * page, flags=mmap.MAP_PRIVATE)
        base = ctypes.addressof(ctypes.c_char.from_buffer(self.pages))
        for fence in (base, base + page + room):
            LIBC.mprotect(ctypes.c_void_p(fence), ctypes.c_size_t(page), 0)
        self.size = len(data)
        self.address = base + page + (room - self.size) * at_end
        ctypes.memmove(self.address, data, self.size)

    def contents(self) -> bytes:
        return ctypes.string_at(self.address, self.size)
