/* Which source files a job reads, and with which options. */
#ifndef ADJOIN_DRIVER_INPUTS_H
#define ADJOIN_DRIVER_INPUTS_H

#include "base/diagnostics.h"
#include "driver/driver.h"

/* SourceInputs: the source files that the job names or, if it names none, the C and Fortran files of its
 * compilation databases. Unless errors were reported there is at least one, each can be read and appears
 * once, and they are source or else a single file of IR text. */
List *gather_inputs(const Job *job, Diagnostics *diags);

/* The options that find mpi.h and mpif.h where they were when adjoin was built. */
void add_mpi_headers(List *options);

/* LANGUAGE_DEFAULT if it is none that we read. */
Language language_of(const Job *job, const char *path);

bool language_is_fortran(Language language);

/* False after reporting an error. */
bool require_readable(const char *path, Diagnostics *diags);

/* The text without any byte-order mark; NULL after reporting an error. */
const char *read_text_file(const char *path, Diagnostics *diags);

/* A string that is the same for all paths to one file; NULL if there is no such file. */
const char *file_identity(const char *path);

#endif
