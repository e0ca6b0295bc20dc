void independent_b(double x, double *xb, double *y, double *yb);
void listed_twice_b(double x, double *xb, double *y, double *yb);
void partly_written_b(const double *x, double *xb, double *y, double *yb);
void updated_b(double *u, double *ub);
void with_workspace_b(int n, const double *x, double *xb, double *work, double *workb, double *y, double *yb);
