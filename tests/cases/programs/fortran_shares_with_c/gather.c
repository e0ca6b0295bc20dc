extern struct {
    double pair[2];
    int n;
} state_;
extern double gain;

void gather_(double *y)
{
    *y = gain;
    for (int i = 0; i < state_.n; i++)
        *y *= state_.pair[i];
}
