cimport cython


@cython.final
cdef class Board:
    cdef const long long[::1] gains, floor, cut, ranks
    cdef Py_ssize_t width, fewest_rows, most_rows
    cdef long long never
    cdef int[::1] first_move, moves
    cdef Py_ssize_t first_tail[65]
    cdef long long[::1] counts
    cdef Py_ssize_t origin[64]
    cdef Py_ssize_t stride[64]
    cdef Py_ssize_t least_stones[64]
    cdef readonly Py_ssize_t counts_size

    cdef long long ways(self, Py_ssize_t row, Py_ssize_t left, Py_ssize_t least) noexcept
    cdef inline long long rank(self, Py_ssize_t row, Py_ssize_t stones) noexcept nogil
    cdef inline long long block_size(self, Py_ssize_t rows, Py_ssize_t last) noexcept nogil


@cython.final
cdef class Layer:
    cdef Board board
    cdef Py_ssize_t stones[64]
    cdef Py_ssize_t lowest[65]
    cdef Py_ssize_t first_group[66]
    cdef long long[::1] heads_before, values_before
    cdef readonly long long base, heads, size

    cdef inline long long start(self, Py_ssize_t rows, Py_ssize_t last) noexcept nogil


@cython.final
cdef class Head:
    cdef Board board
    cdef Layer layer, later
    cdef Py_ssize_t group, rows, last, size, room, count, cross_tail
    cdef long long rank, start, rows_end, cross_source, cross_gain
    cdef Py_ssize_t stones[64]
    cdef long long sources[64]
    cdef long long gains[64]
    cdef bint resume

    cdef void go_to(self, long long rank) noexcept nogil
    cdef Py_ssize_t room_at(self, long long rank) noexcept nogil
    cdef void find_head_moves(self) noexcept nogil
    cdef void find_moves(self, long long capacity) noexcept nogil
