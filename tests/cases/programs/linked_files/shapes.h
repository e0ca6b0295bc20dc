typedef struct secret Secret;

typedef struct node {
    struct node *next;
    Secret *secret;
    struct {
        double weight;
    } load;
    enum { LIGHT, HEAVY } grade;
} Node;

inline double square(double x)
{
    return x * x;
}

static inline int ticket(void)
{
    static int issued;
    return ++issued;
}

extern double table[];
Node make_node(void);
double reveal(const Node *node);
double summary(int which);
