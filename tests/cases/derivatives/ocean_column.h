#define _RL Real*8
#define LEVELS 4
#define ALLOW_CONVECTION
#define DENSITY(t, s) (0.8D0*(s) - 0.2D0*(t)**2)
