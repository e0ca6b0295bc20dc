extern double stiffness;

double spring_energy(double stretch);
