/* A chain that hangs between two points. This is the file that adjoin reads.
 *
 * `joints` has the two coordinates of each of the links + 1 joints.
 */

/* Its weight is 1, and lies at the joints. */
double energy(int links, const double *joints)
{
    double sum = 0;
    for (int i = 0; i <= links; i++)
        sum += joints[2 * i + 1];
    return sum / (links + 1);
}

/* The square of one link's length, over what that should be. */
static double stretch(int links, double length, const double *from)
{
    double across = from[2] - from[0], up = from[3] - from[1], scale = links / length;
    return (across * across + up * up) * scale * scale;
}

void stretches(int links, double length, const double *joints, double *ratios)
{
    for (int i = 0; i < links; i++)
        ratios[i] = stretch(links, length, joints + 2 * i);
}

double lagrangian(int links, double length, const double *joints, double weight, const double *multipliers)
{
    double sum = weight * energy(links, joints);
    for (int i = 0; i < links; i++)
        sum += multipliers[i] * stretch(links, length, joints + 2 * i);
    return sum;
}
