// adjoin: -p
int given;
int *cells = (int[]){given}; // error: not constant
