# What the kernels borrow from the C library and the compiler. primitives.py is the uncompiled twin.

from cpython.exc cimport PyErr_CheckSignals
from cpython.unicode cimport PyUnicode_AsUCS4
from libc.string cimport memcmp, memcpy

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    #define __builtin_prefetch(address, ...) ((void)(address))
    static int __builtin_ctzll(unsigned long long word) { unsigned long at; _BitScanForward64(&at, word); return at; }
    #endif
    #if PY_BIG_ENDIAN
    #error "upsolve needs a little-endian machine"
    #endif
    """
    void prefetch "__builtin_prefetch" (const void *address) noexcept nogil
    void __builtin_prefetch(const void *address, int writing, int nearness) noexcept nogil
    int trailing_zeros "__builtin_ctzll" (unsigned long long word) noexcept nogil


cdef inline void prefetch_far(const void *address) noexcept nogil:
    __builtin_prefetch(address, 0, 2)


cdef inline unsigned long long load_word(const unsigned char[::1] data, Py_ssize_t at) noexcept nogil:
    cdef unsigned long long word
    memcpy(&word, &data[at + 7] - 7, 8)  # so that the checked build checks the last byte
    return word


cdef inline bint same_bytes(
    const unsigned char[::1] data, Py_ssize_t one, Py_ssize_t other, Py_ssize_t size
) noexcept nogil:
    return memcmp(&data[one + size - 1] - size + 1, &data[other + size - 1] - size + 1, size) == 0


cdef inline int store_codes(str text, unsigned int[::1] codes, Py_ssize_t at) except -1:
    PyUnicode_AsUCS4(text, <Py_UCS4 *>(&codes[at + len(text) - 1] - len(text) + 1), len(text), False)
    return 0


cdef inline int check_signals() except -1 with gil:
    return PyErr_CheckSignals()
