void set_weights(double first);
void weighted_squares(const double *x, double *y);
void weighted_squares_b(const double *x, double *xb, double *y, double *yb);
