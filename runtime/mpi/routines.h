/* The routines of MPI that derivatives pass through. The compiler (src/rules/mpi.c) and the runtime
 * (bindings.c) both read this table.
 *
 * Generated code calls adjoin_mpi_NAME, or from Fortran adjoin_mpi_fortran_NAME, with the routine's own
 * arguments and then `how`. Each argument below has its kind, its place in a Call, and its name in the
 * standard.
 */
#ifndef ADJOIN_MPI_ROUTINES_H
#define ADJOIN_MPI_ROUTINES_H

typedef enum {
    /* What a routine writes. */
    ARGUMENT_RECEIVED,
    ARGUMENT_REQUESTS,
    ARGUMENT_STATUSES,
    ARGUMENT_NUMBER,
    ARGUMENT_INDICES,
    ARGUMENT_FLAG,
    ARGUMENT_FREED,
    OUTPUT_KINDS,
    ARGUMENT_BUFFER = OUTPUT_KINDS, /* sent or received, or both */
    /* What it only reads. */
    ARGUMENT_SENT,
    ARGUMENT_INTS,
    ARGUMENT_INT,
    ARGUMENT_TYPE,
    ARGUMENT_OP,
    ARGUMENT_COMM,
    ARGUMENT_END,
} ArgumentKind;

typedef enum {
    ACTION_SEND,
    ACTION_RECEIVE,
    ACTION_SWAP,
    ACTION_PROBE,
    ACTION_WAIT_ALL,
    ACTION_WAIT_ANY,
    ACTION_WAIT_SOME,
    ACTION_FREE,
    /* The collectives. */
    ACTION_BCAST,
    ACTION_REDUCE,
    ACTION_ALLREDUCE,
    ACTION_GATHER,
    ACTION_SCATTER,
    ACTION_ALLGATHER,
    ACTION_ALLTOALL,
} Action;

enum {
    IS_IMMEDIATE = 1, /* it does not wait */
    IS_SYNCHRONOUS = 2,
    IS_BUFFERED = 4,
    IS_VARYING = 8, /* each rank has a count of its own */
    IS_ALIKE = 16,  /* one count and datatype serve both sides */
};

/* The numbers that a buffer holds, as its source declares them. */
typedef enum {
    NUMBERS_NONE,
    NUMBERS_FLOAT,
    NUMBERS_DOUBLE,
    NUMBERS_COMPLEX_FLOAT,
    NUMBERS_COMPLEX_DOUBLE,
    NUMBERS_MIXED,
    NUMBERS_PARTLY_COMPLEX,
} Numbers;

/* `how`. Without one of the first two, a call does what MPI's own does and no more. */
enum {
    HOW_TANGENT = 1,
    HOW_FORWARD = 2,
    HOW_RESTORED = 4,    /* adjoin_mpi_restore will put back what it receives over */
    HOW_IN_PLACE = 8,    /* Fortran has given MPI_IN_PLACE */
    HOW_PREDEFINED = 16, /* Fortran has named its datatypes */
    HOW_NUMBERS = 5,     /* the first bit of the Numbers that are sent, and then of those that are received */
    NUMBERS_BITS = 3,
    HOW_GUARDS = 11, /* the first bit of each output's ADJOIN_IS_RESULT and ADJOIN_IS_SAVED */
    GUARD_BITS = 2,
};

/* clang-format off */
#define SENT_DATA(A, name, number, datatype) \
    A(SENT, sent.buffer, name) A(INT, sent.count, number) A(TYPE, sent.type, datatype)
#define RECEIVED_DATA(A, KIND, name, number, datatype) \
    A(KIND, received.buffer, name) A(INT, received.count, number) A(TYPE, received.type, datatype)
#define SENT_BLOCK(A) SENT_DATA(A, sendbuf, sendcount, sendtype)
#define RECEIVED_BLOCK(A) RECEIVED_DATA(A, RECEIVED, recvbuf, recvcount, recvtype)
#define SENT_BLOCKS(A, places) \
    A(SENT, sent.buffer, sendbuf) A(INTS, sent.counts, sendcounts) A(INTS, sent.offsets, places) \
    A(TYPE, sent.type, sendtype)
#define RECEIVED_BLOCKS(A, places) \
    A(RECEIVED, received.buffer, recvbuf) A(INTS, received.counts, recvcounts) \
    A(INTS, received.offsets, places) A(TYPE, received.type, recvtype)
#define TO(A, label) A(INT, sent.peer, dest) A(INT, sent.tag, label)
#define FROM(A, label) A(INT, received.peer, source) A(INT, received.tag, label)
#define OUT(A, KIND, name) A(KIND, outputs[ARGUMENT_##KIND], name)
#define AMONG(A) A(COMM, comm, comm)
#define ROOTED(A) A(INT, root, root) AMONG(A)
#define SEVERAL(A, number) A(INT, requests, number) OUT(A, REQUESTS, array_of_requests)

#define SEND(A) SENT_DATA(A, buf, count, datatype) TO(A, tag) AMONG(A)
#define ISEND(A) SEND(A) OUT(A, REQUESTS, request)
#define POSTING(A) RECEIVED_DATA(A, RECEIVED, buf, count, datatype) FROM(A, tag) AMONG(A)
#define RECV(A) POSTING(A) OUT(A, STATUSES, status)
#define IRECV(A) POSTING(A) OUT(A, REQUESTS, request)
#define SWAPPING(A) FROM(A, recvtag) AMONG(A) OUT(A, STATUSES, status)
#define SENDRECV(A) SENT_BLOCK(A) TO(A, sendtag) RECEIVED_BLOCK(A) SWAPPING(A)
#define REPLACE(A) RECEIVED_DATA(A, BUFFER, buf, count, datatype) TO(A, sendtag) SWAPPING(A)
#define PROBE(A) FROM(A, tag) AMONG(A) OUT(A, STATUSES, status)
#define IPROBE(A) FROM(A, tag) AMONG(A) OUT(A, FLAG, flag) OUT(A, STATUSES, status)
#define WAIT(A) OUT(A, REQUESTS, request) OUT(A, STATUSES, status)
#define TEST(A) OUT(A, REQUESTS, request) OUT(A, FLAG, flag) OUT(A, STATUSES, status)
#define WAITALL(A) SEVERAL(A, count) OUT(A, STATUSES, array_of_statuses)
#define TESTALL(A) SEVERAL(A, count) OUT(A, FLAG, flag) OUT(A, STATUSES, array_of_statuses)
#define WAITANY(A) SEVERAL(A, count) OUT(A, NUMBER, index) OUT(A, STATUSES, status)
#define TESTANY(A) SEVERAL(A, count) OUT(A, NUMBER, index) OUT(A, FLAG, flag) OUT(A, STATUSES, status)
#define WAITSOME(A) \
    SEVERAL(A, incount) OUT(A, NUMBER, outcount) OUT(A, INDICES, array_of_indices) \
    OUT(A, STATUSES, array_of_statuses)
#define COMM_FREE(A) OUT(A, FREED, comm)
#define BCAST(A) RECEIVED_DATA(A, BUFFER, buffer, count, datatype) ROOTED(A)
#define COMBINING(A) \
    A(SENT, sent.buffer, sendbuf) RECEIVED_DATA(A, RECEIVED, recvbuf, count, datatype) A(OP, op, op)
#define REDUCE(A) COMBINING(A) ROOTED(A)
#define ALLREDUCE(A) COMBINING(A) AMONG(A)
#define GATHER(A) SENT_BLOCK(A) RECEIVED_BLOCK(A) ROOTED(A)
#define GATHERV(A) SENT_BLOCK(A) RECEIVED_BLOCKS(A, displs) ROOTED(A)
#define SCATTERV(A) SENT_BLOCKS(A, displs) RECEIVED_BLOCK(A) ROOTED(A)
#define ALLGATHER(A) SENT_BLOCK(A) RECEIVED_BLOCK(A) AMONG(A)
#define ALLGATHERV(A) SENT_BLOCK(A) RECEIVED_BLOCKS(A, displs) AMONG(A)
#define ALLTOALLV(A) SENT_BLOCKS(A, sdispls) RECEIVED_BLOCKS(A, rdispls) AMONG(A)

/* A send in ready mode may always be a standard one. */
#define MESSAGE_ROUTINES(R) \
    R(send, ACTION_SEND, 0, SEND) \
    R(rsend, ACTION_SEND, 0, SEND) \
    R(ssend, ACTION_SEND, IS_SYNCHRONOUS, SEND) \
    R(bsend, ACTION_SEND, IS_BUFFERED, SEND) \
    R(isend, ACTION_SEND, IS_IMMEDIATE, ISEND) \
    R(irsend, ACTION_SEND, IS_IMMEDIATE, ISEND) \
    R(issend, ACTION_SEND, IS_IMMEDIATE | IS_SYNCHRONOUS, ISEND) \
    R(ibsend, ACTION_SEND, IS_IMMEDIATE | IS_BUFFERED, ISEND) \
    R(recv, ACTION_RECEIVE, 0, RECV) \
    R(irecv, ACTION_RECEIVE, IS_IMMEDIATE, IRECV) \
    R(sendrecv, ACTION_SWAP, 0, SENDRECV) \
    R(sendrecv_replace, ACTION_SWAP, IS_ALIKE, REPLACE) \
    R(probe, ACTION_PROBE, 0, PROBE) \
    R(iprobe, ACTION_PROBE, IS_IMMEDIATE, IPROBE) \
    R(wait, ACTION_WAIT_ALL, 0, WAIT) \
    R(test, ACTION_WAIT_ALL, IS_IMMEDIATE, TEST) \
    R(waitall, ACTION_WAIT_ALL, 0, WAITALL) \
    R(testall, ACTION_WAIT_ALL, IS_IMMEDIATE, TESTALL) \
    R(waitany, ACTION_WAIT_ANY, 0, WAITANY) \
    R(testany, ACTION_WAIT_ANY, IS_IMMEDIATE, TESTANY) \
    R(waitsome, ACTION_WAIT_SOME, 0, WAITSOME) \
    R(testsome, ACTION_WAIT_SOME, IS_IMMEDIATE, WAITSOME) \
    R(comm_free, ACTION_FREE, 0, COMM_FREE) \
    R(bcast, ACTION_BCAST, IS_ALIKE, BCAST) \
    R(reduce, ACTION_REDUCE, IS_ALIKE, REDUCE) \
    R(allreduce, ACTION_ALLREDUCE, IS_ALIKE, ALLREDUCE) \
    R(gather, ACTION_GATHER, 0, GATHER) \
    R(gatherv, ACTION_GATHER, IS_VARYING, GATHERV) \
    R(scatter, ACTION_SCATTER, 0, GATHER) \
    R(scatterv, ACTION_SCATTER, IS_VARYING, SCATTERV) \
    R(allgather, ACTION_ALLGATHER, 0, ALLGATHER) \
    R(allgatherv, ACTION_ALLGATHER, IS_VARYING, ALLGATHERV) \
    R(alltoall, ACTION_ALLTOALL, 0, ALLGATHER) \
    R(alltoallv, ACTION_ALLTOALL, IS_VARYING, ALLTOALLV)
/* clang-format on */

#endif
