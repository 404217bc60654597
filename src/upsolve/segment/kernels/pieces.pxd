cimport cython

from upsolve.segment.kernels.lattice cimport Lattice


@cython.final
cdef class Pieces:
    cdef readonly Lattice lattice
    cdef Lattice line
    cdef unsigned long long[::1] memory
    cdef int unknown_id
    cdef bint rounds_ties, normalised, joins_unknowns, joins_ascii, joins_possessives
    cdef const int[::1] byte_ids
    cdef unsigned int[::1] raw, spelled
    cdef int[::1] trail, found
    cdef Py_ssize_t count, spelled_size, spelled_read
    cdef dict arrays

    cdef int make_room(self, Py_ssize_t steps) except -1 nogil
    cdef int cut(self) except -1 nogil
    cdef int emit(self, Py_ssize_t steps) except -1 nogil
    cdef bint is_ascii_unknown(self, Py_ssize_t step) noexcept nogil
    cdef Py_ssize_t possessive_end(self, Py_ssize_t step) noexcept nogil
    cdef void add(self, int word, Py_ssize_t start, Py_ssize_t end) noexcept nogil
    cdef int add_unknown(self, Py_ssize_t start, Py_ssize_t end) except -1 nogil
    cdef list ids(self, tuple numbers, Py_ssize_t first, Py_ssize_t last)
    cdef list strings(self, str text, list vocabulary, Py_ssize_t first, Py_ssize_t last)
