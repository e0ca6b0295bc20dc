/* Lets C that was written for Adjoinable MPI build on plain MPI. Its derivatives need neither the pairings
 * nor the active datatypes. */
#ifndef ADJOIN_AMPI_H
#define ADJOIN_AMPI_H

#include <mpi.h>

typedef enum {
    AMPI_TO_RECV,
    AMPI_FROM_SEND,
    AMPI_TO_IRECV_WAIT,
    AMPI_TO_IRECV_WAITALL,
    AMPI_FROM_ISEND_WAIT,
    AMPI_FROM_ISEND_WAITALL,
    AMPI_FROM_BSEND,
    AMPI_FROM_RSEND
} AMPI_PairedWith;

#define AMPI_Request MPI_Request
#define AMPI_ADOUBLE MPI_DOUBLE
#define AMPI_AFLOAT MPI_FLOAT

#define AMPI_Send(buffer, count, type, peer, tag, pairing, ...)                                              \
    ((void)(pairing), MPI_Send(buffer, count, type, peer, tag, __VA_ARGS__))
#define AMPI_Bsend(buffer, count, type, peer, tag, pairing, ...)                                             \
    ((void)(pairing), MPI_Bsend(buffer, count, type, peer, tag, __VA_ARGS__))
#define AMPI_Rsend(buffer, count, type, peer, tag, pairing, ...)                                             \
    ((void)(pairing), MPI_Rsend(buffer, count, type, peer, tag, __VA_ARGS__))
#define AMPI_Isend(buffer, count, type, peer, tag, pairing, ...)                                             \
    ((void)(pairing), MPI_Isend(buffer, count, type, peer, tag, __VA_ARGS__))
#define AMPI_Recv(buffer, count, type, peer, tag, pairing, ...)                                              \
    ((void)(pairing), MPI_Recv(buffer, count, type, peer, tag, __VA_ARGS__))
#define AMPI_Irecv(buffer, count, type, peer, tag, pairing, ...)                                             \
    ((void)(pairing), MPI_Irecv(buffer, count, type, peer, tag, __VA_ARGS__))
#define AMPI_Awaitall(count, requests, statuses) MPI_Waitall(0, requests, MPI_STATUSES_IGNORE)

#define AMPI_Init MPI_Init
#define AMPI_Init_NT MPI_Init
#define AMPI_Finalize MPI_Finalize
#define AMPI_Finalize_NT MPI_Finalize
#define AMPI_Type_contiguous_NT MPI_Type_contiguous
#define AMPI_Type_create_struct_NT MPI_Type_create_struct
#define AMPI_Type_create_resized_NT MPI_Type_create_resized
#define AMPI_Type_commit_NT MPI_Type_commit
#define AMPI_Op_create_NT MPI_Op_create
#define AMPI_Comm_rank MPI_Comm_rank
#define AMPI_Comm_size MPI_Comm_size
#define AMPI_Comm_dup MPI_Comm_dup
#define AMPI_Comm_split MPI_Comm_split
#define AMPI_Comm_create MPI_Comm_create
#define AMPI_Comm_free MPI_Comm_free
#define AMPI_Buffer_attach MPI_Buffer_attach
#define AMPI_Buffer_detach MPI_Buffer_detach
#define AMPI_Wait MPI_Wait
#define AMPI_Waitall MPI_Waitall
#define AMPI_Barrier MPI_Barrier
#define AMPI_Bcast MPI_Bcast
#define AMPI_Reduce MPI_Reduce
#define AMPI_Allreduce MPI_Allreduce
#define AMPI_Gather MPI_Gather
#define AMPI_Gatherv MPI_Gatherv
#define AMPI_Scatter MPI_Scatter
#define AMPI_Scatterv MPI_Scatterv
#define AMPI_Allgather MPI_Allgather
#define AMPI_Allgatherv MPI_Allgatherv

#endif
