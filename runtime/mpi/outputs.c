/* Fortran's handles are integers, and each of its statuses takes as many bytes as C's. */
#include "messages.h"

MPI_Request adjoin_mpi_request(const Call *call, int index)
{
    void *requests = call->outputs[ARGUMENT_REQUESTS];
    return call->is_fortran ? MPI_Request_f2c(((MPI_Fint *)requests)[index])
                            : ((MPI_Request *)requests)[index];
}

void adjoin_mpi_set_request(const Call *call, int index, MPI_Request request)
{
    void *requests = call->outputs[ARGUMENT_REQUESTS];
    if (call->is_fortran)
        ((MPI_Fint *)requests)[index] = MPI_Request_c2f(request);
    else
        ((MPI_Request *)requests)[index] = request;
}

void adjoin_mpi_set_status(const Call *call, int index, const MPI_Status *status)
{
    char *statuses = call->outputs[ARGUMENT_STATUSES];
    void *own = statuses ? statuses + (size_t)index * sizeof *status : NULL;
    if (own && call->is_fortran)
        MPI_Status_c2f(status, own);
    else if (own)
        *(MPI_Status *)own = *status;
}

MPI_Comm adjoin_mpi_take_comm(const Call *call)
{
    void *handle = call->outputs[ARGUMENT_FREED];
    MPI_Comm comm = call->is_fortran ? MPI_Comm_f2c(*(MPI_Fint *)handle) : *(MPI_Comm *)handle;
    if (call->is_fortran)
        *(MPI_Fint *)handle = MPI_Comm_c2f(MPI_COMM_NULL);
    else
        *(MPI_Comm *)handle = MPI_COMM_NULL;
    return comm;
}

size_t adjoin_mpi_output_size(const Call *call, ArgumentKind kind)
{
    size_t count = call->requests > 0 ? (size_t)call->requests : 0;
    switch (call->outputs[kind] ? kind : ARGUMENT_END) {
    case ARGUMENT_REQUESTS:
        return count * (call->is_fortran ? sizeof(MPI_Fint) : sizeof(MPI_Request));
    case ARGUMENT_STATUSES:
        return (call->action == ACTION_WAIT_ANY ? 1 : count) * sizeof(MPI_Status);
    case ARGUMENT_INDICES:
        return count * sizeof(int);
    case ARGUMENT_FREED:
        return call->is_fortran ? sizeof(MPI_Fint) : sizeof(MPI_Comm);
    case ARGUMENT_END:
        return 0;
    default:
        return sizeof(int);
    }
}
