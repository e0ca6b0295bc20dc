// adjoin: -reverse -differences -head 'top(top)/(x)'
#include <sstream>

double top(double x)
{
    std::stringstream text;
    double y;
    text << x;
    text >> y; // error: reads back an active value
    return x + y;
}
