from upsolve.segment.kernels.pieces cimport Pieces

cdef int cut_by_words(Pieces work) except -1 nogil
