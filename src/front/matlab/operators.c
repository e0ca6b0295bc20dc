#include "front/matlab/operators.h"

#include <string.h>

const MatlabOperator matlab_operators[] = {
    {"||", NULL, LEVEL_LAZY_OR, 2},
    {"&&", NULL, LEVEL_LAZY_AND, 2},
    {"|", "or", LEVEL_OR, 2},
    {"&", "and", LEVEL_AND, 2},
    {"==", "eq", LEVEL_COMPARISON, 2},
    {"~=", "ne", LEVEL_COMPARISON, 2},
    {"!=", "ne", LEVEL_COMPARISON, 2},
    {"<=", "le", LEVEL_COMPARISON, 2},
    {">=", "ge", LEVEL_COMPARISON, 2},
    {"<", "lt", LEVEL_COMPARISON, 2},
    {">", "gt", LEVEL_COMPARISON, 2},
    {":", "colon", LEVEL_RANGE, 2},
    {"+", "plus", LEVEL_SUM, 2},
    {"-", "minus", LEVEL_SUM, 2},
    {"^", "mpower", LEVEL_POWER, 2},
    {".^", "power", LEVEL_POWER, 2},
    {"**", "mpower", LEVEL_POWER, 2},
    {".**", "power", LEVEL_POWER, 2},
    {"*", "mtimes", LEVEL_PRODUCT, 2},
    {".*", "times", LEVEL_PRODUCT, 2},
    {"/", "mrdivide", LEVEL_PRODUCT, 2},
    {"./", "rdivide", LEVEL_PRODUCT, 2},
    {"\\", "mldivide", LEVEL_PRODUCT, 2},
    {".\\", "ldivide", LEVEL_PRODUCT, 2},
    {"'", "ctranspose", LEVEL_POWER, 1},
    {".'", "transpose", LEVEL_POWER, 1},
    {"-", "uminus", LEVEL_PREFIX, 1},
    {"+", "uplus", LEVEL_PREFIX, 1},
    {"~", "not", LEVEL_PREFIX, 1},
    {"!", "not", LEVEL_PREFIX, 1},
    {NULL},
};

const MatlabOperator *operator_for(const char *function, int operands)
{
    for (const MatlabOperator *entry = matlab_operators; entry->symbol; entry++)
        if (entry->operands == operands && entry->function && strcmp(entry->function, function) == 0)
            return entry;
    return NULL;
}
