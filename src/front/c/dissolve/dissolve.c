#include "front/c/dissolve/dissolve.h"

void dissolve_abstractions(const List *functions)
{
    (void)functions;
}
