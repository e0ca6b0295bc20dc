// adjoin: -jacobian -head 'f(f)/(p, p.mass)'
typedef struct {
    double mass, speed;
} Body;

double f(const Body *p) // error: has 'p.mass' twice
{
    return p->mass * p->speed;
}
