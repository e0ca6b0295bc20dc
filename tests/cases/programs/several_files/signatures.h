void chain_energy_d(int n, const double *position, const double *positiond, double *energy, double *energyd);
void chain_energy_b(int n, const double *position, double *positionb, double *energy, double *energyb);
