#include "ir/ops.h"

#include <string.h>

#define OP_ROW(constant, name, operands, form) [OP_##constant] = {name, operands, form},
static const OpInfo infos[OP_COUNT] = {[OP_NONE] = {"none", 0, FORM_SPECIAL}, IR_OPS(OP_ROW)};

const OpInfo *op_info(Op op)
{
    return &infos[op];
}

Op op_named(const char *name)
{
    for (int op = OP_NONE + 1; op < OP_COUNT; op++)
        if (strcmp(infos[op].name, name) == 0)
            return (Op)op;
    return OP_NONE;
}
