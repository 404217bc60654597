cimport cython


@cython.final
cdef class Paths:
    cdef dict arrays
    cdef int[::1] starts, words
    cdef long long[::1] whole, bounds, heads, lasts, links, whole_totals
    cdef double[::1] floats, float_totals, weights
    cdef Py_ssize_t size, edges, records
    cdef unsigned long long state

    cdef int begin(self, Py_ssize_t size) except -1 nogil
    cdef int add_edge(self, Py_ssize_t start, int word, long long whole, double cost) except -1 nogil
    cdef int close(self, Py_ssize_t end, Py_ssize_t winner) except -1 nogil
    cdef int add_record(self, Py_ssize_t edge, Py_ssize_t before) except -1 nogil
    cdef Py_ssize_t cheapest_edge(self, Py_ssize_t end) noexcept nogil
    cdef Py_ssize_t following(self, Py_ssize_t record, int[::1] stack) except -3 nogil
    cdef Py_ssize_t trace(self, Py_ssize_t record, int[::1] trail) noexcept nogil
    cdef void seed(self, unsigned long long seed, Py_ssize_t stream) noexcept nogil
    cdef double uniform(self) noexcept nogil
    cdef double log_weight(self, Py_ssize_t edge, Py_ssize_t end, double alpha) noexcept nogil
    cdef Py_ssize_t draw(self, double alpha, int[::1] stack) except -1 nogil
