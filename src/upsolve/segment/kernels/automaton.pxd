cimport cython


@cython.final
cdef class Automaton:
    cdef const int[::1] labels, nodes, entries, words
    cdef const long long[::1] whole_costs
    cdef const double[::1] float_costs
    cdef readonly Py_ssize_t longest
    cdef readonly bint floating

    cdef Py_ssize_t label_of(self, unsigned int code) noexcept nogil
    cdef Py_ssize_t slot(self, Py_ssize_t state, Py_ssize_t label) noexcept nogil
    cdef int scan_pairs(self, Py_ssize_t size, int[::1] ending) except -1 nogil
    cdef Py_ssize_t write_labels(self, unsigned int[::1] codes, Py_ssize_t size, int[::1] labels) noexcept nogil
    cdef Py_ssize_t advance(self, Py_ssize_t state, Py_ssize_t label) noexcept nogil
    cdef int scan(self, unsigned int[::1] codes, Py_ssize_t size, int[::1] ending) except -1 nogil
    cdef int scan_lanes(self, unsigned int[::1] codes, Py_ssize_t size, int[::1] ending) except -1 nogil
