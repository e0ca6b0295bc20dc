#include "ir/messages.h"

#include <string.h>

#define ARGUMENT(kind, field, keyword) {ARGUMENT_##kind, #field, #keyword},
#define ROW(name, action, variant, LIST)                                                                     \
    {#name, action, variant, (const MessageArgument[]){LIST(ARGUMENT){ARGUMENT_END}}},

static const MessageRoutine routines[] = {MESSAGE_ROUTINES(ROW)};

const char *mpi_stem(const char *name)
{
    static const char *const prefixes[] = {"mpi_", "pmpi_", "ampi_", "adjoin_mpi_fortran_", "adjoin_mpi_"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_ascii_strncasecmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return arena_adopt(g_ascii_strdown(name + strlen(prefixes[i]), -1), g_free);
    return NULL;
}

const char *mpi_routine_stem(const Function *callee)
{
    return callee && !callee->body && !callee->unreadable ? mpi_stem(callee->name) : NULL;
}

const MessageRoutine *message_routine(const char *stem)
{
    for (size_t i = 0; stem && i < G_N_ELEMENTS(routines); i++)
        if (g_str_equal(routines[i].name, stem))
            return &routines[i];
    return NULL;
}

int message_arity(const MessageRoutine *routine)
{
    int count = 0;
    while (routine->arguments[count].kind != ARGUMENT_END)
        count++;
    return count;
}

int pairing_position(const MessageRoutine *routine)
{
    for (int i = 0; routine->action <= ACTION_RECEIVE; i++)
        if (routine->arguments[i].kind == ARGUMENT_COMM)
            return i;
    return -1;
}

const char *message_runtime_name(const MessageRoutine *routine, bool is_fortran)
{
    return arena_format("adjoin_mpi_%s%s", is_fortran ? "fortran_" : "", routine->name);
}
