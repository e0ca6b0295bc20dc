// adjoin: -p
double given;
double derived = 2 * given; // error: not constant
