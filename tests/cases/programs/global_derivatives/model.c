extern double rate;
double field[3], total, scratch[3], offset = 1;

void step(void)
{
    total = offset;
    for (int i = 0; i < 3; i++) {
        scratch[i] += rate * field[i];
        total += scratch[i] * scratch[i];
    }
}
