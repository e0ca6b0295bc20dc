/* An entry point for each routine and language, which gathers its arguments into a Call. */
#include "messages.h"

#define C_RECEIVED void *
#define C_REQUESTS MPI_Request *
#define C_STATUSES MPI_Status *
#define C_NUMBER int *
#define C_INDICES int *
#define C_FLAG int *
#define C_FREED MPI_Comm *
#define C_BUFFER void *
#define C_SENT const void *
#define C_INTS const int *
#define C_INT int
#define C_TYPE MPI_Datatype
#define C_OP MPI_Op
#define C_COMM MPI_Comm

#define FORTRAN_RECEIVED void *
#define FORTRAN_REQUESTS void *
#define FORTRAN_STATUSES void *
#define FORTRAN_NUMBER void *
#define FORTRAN_INDICES void *
#define FORTRAN_FLAG void *
#define FORTRAN_FREED void *
#define FORTRAN_BUFFER void *
#define FORTRAN_SENT const void *
#define FORTRAN_INTS const void *
#define FORTRAN_INT MPI_Fint
#define FORTRAN_TYPE MPI_Fint
#define FORTRAN_OP MPI_Fint
#define FORTRAN_COMM MPI_Fint

static void *c_statuses(MPI_Status *given)
{
    return given == MPI_STATUS_IGNORE || (void *)given == MPI_STATUSES_IGNORE ? NULL : given;
}

static void *fortran_statuses(void *given)
{
    return given == MPI_F_STATUS_IGNORE || given == MPI_F_STATUSES_IGNORE ? NULL : given;
}

/* What each kind becomes, from C and from Fortran. */
#define TAKE_RECEIVED(language, name) name
#define TAKE_REQUESTS(language, name) name
#define TAKE_STATUSES(language, name) language##_statuses(name)
#define TAKE_NUMBER(language, name) name
#define TAKE_INDICES(language, name) name
#define TAKE_FLAG(language, name) name
#define TAKE_FREED(language, name) name
#define TAKE_BUFFER(language, name) call.sent.buffer = name
#define TAKE_SENT(language, name) (void *)name
#define TAKE_INTS(language, name) name
#define TAKE_INT(language, name) name
#define TAKE_TYPE(language, name) HANDLE_##language(MPI_Type_f2c, name)
#define TAKE_OP(language, name) HANDLE_##language(MPI_Op_f2c, name)
#define TAKE_COMM(language, name) HANDLE_##language(MPI_Comm_f2c, name)
#define HANDLE_c(convert, name) name
#define HANDLE_fortran(convert, name) convert(name)

#define C_PARAMETER(kind, field, name) C_##kind name##_given,
#define C_STORE(kind, field, name) call.field = TAKE_##kind(c, name##_given);
#define FORTRAN_PARAMETER(kind, field, name) FORTRAN_##kind name##_given,
#define FORTRAN_STORE(kind, field, name) call.field = TAKE_##kind(fortran, name##_given);

#define DEFINE(name, does, manner, LIST, PARAMETER, STORE, in_fortran)                                       \
    int name(LIST(PARAMETER) int how);                                                                       \
    int name(LIST(PARAMETER) int how)                                                                        \
    {                                                                                                        \
        Call call = {                                                                                        \
            .action = (does), .variant = (manner), .how = how, .is_fortran = (in_fortran), .requests = 1};   \
        LIST(STORE)                                                                                          \
        return adjoin_mpi_enter(&call);                                                                      \
    }
#define DEFINE_BOTH(name, does, manner, LIST)                                                                \
    DEFINE(adjoin_mpi_##name, does, manner, LIST, C_PARAMETER, C_STORE, false)                               \
    DEFINE(adjoin_mpi_fortran_##name, does, manner, LIST, FORTRAN_PARAMETER, FORTRAN_STORE, true)

MESSAGE_ROUTINES(DEFINE_BOTH)
