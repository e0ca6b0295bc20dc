/* A method, reached through a pointer that the caller could change, is handed a function and its parameters.
 */
typedef struct {
    double (*function)(double, void *);
    void *parameters;
} Problem;

typedef struct {
    const char *name;
    void (*step)(Problem *, double *);
} Solver;

static void relax(Problem *problem, double *guess)
{
    *guess -= 0.1 * problem->function(*guess, problem->parameters);
}

static const Solver relaxation = {"relaxation", relax};
const Solver *solver = &relaxation;

static double residual(double t, void *parameters)
{
    const double *k = parameters;
    return t * t * k[0] - k[1];
}

void top(const double *x, double *y)
{
    double k[2] = {x[0], x[1]};
    Problem problem = {residual, k};
    double guess = x[2];
    for (int i = 0; i < 4; i++) {
        solver->step(&problem, &guess);
        y[i] = guess;
    }
}
