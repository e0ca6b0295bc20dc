// adjoin: -reverse -head 'top(y)/(x)'
// says: give it these, in order: mass
typedef struct {
    double charge, mass;
} Body;

double weigh(const Body *body);

void weigh_b(const Body *body, Body *bodyb, double seed) // error: does not have just the active members
{
    bodyb->mass += body->charge * seed;
}

void top(double x, double *y)
{
    Body body;
    body.charge = 2;
    body.mass = x;
    *y = weigh(&body);
}
