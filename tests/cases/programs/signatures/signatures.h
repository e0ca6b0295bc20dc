/* Each derivative follows its primal. Integers and passive reals get none. */
void square_d(double x, double xd, double *y, double *yd);
void square_b(double x, double *xb, double *y, double *yb);
double product_d(const double *v, const double *vd, double *product);
void product_b(const double *v, double *vb, double productb);
void scale_d(int n, double factor, const double *x, const double *xd, double *y, double *yd);
void scale_b(int n, double factor, const double *x, double *xb, double *y, double *yb);
