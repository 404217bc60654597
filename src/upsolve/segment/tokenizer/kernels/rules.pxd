cimport cython

from upsolve.segment.kernels.automaton cimport Automaton


@cython.final
cdef class Rules:
    cdef object characters, pool_array
    cdef Automaton watched
    cdef unsigned int[::1] table, pool
    cdef unsigned char[::1] pages
    cdef Py_ssize_t pool_size
    cdef bint learning

    cdef unsigned int rule(self, unsigned int code) except 0 nogil
    cdef int learn(self, unsigned int code) except -1
    cdef int store_cluster(self, unsigned int[::1] codes, Py_ssize_t at, Py_ssize_t end) except -1
    cdef int learn_ahead(self, unsigned int[::1] codes, Py_ssize_t size) except -1
    cdef bint follows_nothing(self, unsigned int code) except -1 nogil
    cdef Py_ssize_t cluster_end(self, unsigned int[::1] codes, Py_ssize_t at, Py_ssize_t stop) except -1 nogil
    cdef Py_ssize_t image(self, unsigned int[::1] codes, Py_ssize_t at, Py_ssize_t end) except -1 nogil
    cdef int store(self, str letters, Py_ssize_t at) except -1
    cdef Py_ssize_t copy_plain(self, unsigned int[::1] codes, Py_ssize_t at, Py_ssize_t stop, unsigned int[::1] letters, Py_ssize_t size) noexcept nogil
    cdef bint is_regular(self, str text, bint aligned) except -1
