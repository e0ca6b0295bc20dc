/* For tests that are written in the IR's text. */
#ifndef ADJOIN_TESTS_IR_TEXT_H
#define ADJOIN_TESTS_IR_TEXT_H

#include "ir/text.h"

#include "unit.h"

#include <string.h>

static inline Program *read_program(const char *text)
{
    Diagnostics *diags = diagnostics_new();
    Program *program = ir_read_text("test.ir", text, diags);
    if (!program)
        fail_msg("%s", diagnostics_render(diags));
    return program;
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("expected\n%s\nin\n%s", part, text ? text : "nothing");
}

#endif
