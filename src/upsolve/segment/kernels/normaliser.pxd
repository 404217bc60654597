cimport cython

from upsolve.segment.kernels.automaton cimport Automaton
from upsolve.segment.kernels.lattice cimport Lattice


cdef class Normaliser:
    cdef Py_ssize_t fill(self, Lattice lattice, unsigned int[::1] raw, Py_ssize_t start, Py_ssize_t stop) except -1 nogil
    cdef int load(self, Lattice lattice, unsigned int[::1] raw, Py_ssize_t start, Py_ssize_t stop) except -1 nogil


cdef int utf8_size(unsigned int code) noexcept nogil
cdef unsigned int utf8_byte(unsigned int code, int size, int index) noexcept nogil
