/* Records that become scalars: copied from where they themselves say, and with members of like names. */
typedef struct {
    int next;
    double value;
} Node;

typedef struct {
    double v[2], v_0;
} Mixed;

static volatile int none = 0;

void top(const double *x, double *y)
{
    Node nodes[8];
    for (int i = 0; i < 8; i++)
        nodes[i] = (Node){(i + 3) % 8, x[i]};
    y[0] = y[1] = y[2] = 1;
    for (int i = 0; i < 8; i++) {
        Node node = nodes[i];
        node = nodes[node.next];
        y[0] += node.value * x[i];
        Mixed mixed = {{x[i], x[0]}, x[7 - i]};
        y[1] += mixed.v[0] * mixed.v[1] + mixed.v_0;
        nodes[nodes[0].next] = node;
        y[2] += nodes[i].value * nodes[3].value;
    }
    /* The step is never computed. */
    int parts = none, at = 2;
    for (int i = 0; i < parts; i++) {
        y[2] += x[at];
        at += 6 / parts;
    }
    y[3] = x[at];
}
