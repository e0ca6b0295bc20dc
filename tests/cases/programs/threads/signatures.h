void decay_d(double x, double xd, double floor_value, double *y, double *yd);
void decay_b(double x, double *xb, double floor_value, double *y, double *yb);
