// Diamonds, a covariant result that is not at its object's start, and a virtual call in an abstract class's
// constructor.
struct Body {
    double mass, *square;
    explicit Body(double m) : mass(m), square(new double(m * m))
    {
    }
    Body(const Body &other) : mass(other.mass), square(new double(*other.square))
    {
    }
    virtual ~Body()
    {
        delete square;
    }
    virtual double energy(double speed) const
    {
        return *square * speed * speed;
    }
    virtual double ratio() const
    {
        return 1;
    }
    virtual Body *clone() const
    {
        return new Body(*this);
    }
};

struct Spinning : virtual Body {
    double inertia;
    explicit Spinning(double radius) : Body(1), inertia(radius * mass)
    {
    }
    double energy(double speed) const override
    {
        return Body::energy(speed) + inertia * speed * ratio();
    }
};

struct Charged : virtual Body {
    double charge, &total;
    Charged(double q, double &sum) : Body(2), charge(q), total(sum)
    {
        mass *= q;
    }
    ~Charged() override
    {
        total += charge * mass;
    }
    double ratio() const override
    {
        return charge / mass;
    }
};

struct Electron : Spinning, Charged {
    double rest;
    Electron(const double *x, double &sum)
        : Body(x[0]), Spinning(x[1]), Charged(x[2], sum), rest(energy(x[0]))
    {
    }
    Electron *clone() const override
    {
        return new Electron(*this);
    }
};

struct Scaled {
    double scale;
    Scaled()
    {
        reset();
    }
    virtual void reset()
    {
        scale = 2;
    }
    virtual double apply(double value) const = 0;
};

struct Ball : Scaled, Body {
    explicit Ball(double m) : Body(m)
    {
    }
    double apply(double value) const override
    {
        return scale * value;
    }
    double energy(double speed) const override
    {
        return apply(speed) * mass;
    }
    Ball *clone() const override
    {
        return new Ball(*this);
    }
};

extern "C" void top(const double *x, double *y)
{
    y[3] = 0;
    const Electron electron(x, y[3]);
    const Charged ion(x[3], y[3]);
    const Ball ball(x[4]);
    const Body *bodies[] = {&electron, &ion, &ball};
    for (int i = 0; i < 3; i++) {
        Body *copy = bodies[i]->clone();
        copy->mass *= x[5];
        y[i] = copy->energy(x[6]) * electron.rest;
        if (const auto *charged = dynamic_cast<const Charged *>(copy))
            y[i] += charged->ratio() * x[7];
        delete copy;
    }
}
