/* netCDF carries no derivatives, so the analysis must see which gets may return what a put has written.
 *
 * A handle is traced back through its copies to its origins: a call that opens a file, or a variable that the
 * caller has set. One that comes from anywhere else may be of any file. */
#ifndef ADJOIN_ANALYSIS_NETCDF_H
#define ADJOIN_ANALYSIS_NETCDF_H

#include "analysis/analysis.h"

/* Gives each put a cell to write, which those gets read. It needs the timeline. */
void connect_netcdf(Analysis *analysis);
bool opens_netcdf_file(const Function *callee);
bool gets_from_netcdf(const Stmt *call);

#endif
