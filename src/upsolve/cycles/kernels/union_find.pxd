cdef bint unite(int[::1] forest, Py_ssize_t one, Py_ssize_t other) noexcept nogil
cdef Py_ssize_t find(int[::1] forest, Py_ssize_t vertex) noexcept nogil
