/* The IR as text, for reading what a pass did and for writing tests.
 *
 *     struct pair size 16 { a: double at 0; b: double at 8; }
 *     private global @gain: double = 2.0;
 *     function @top(n: int, x: *const double shape(n)) -> double {
 *         var sum: double;
 *         sum = 0.0;
 *         for #L i: int from 0 to n {
 *             if x[i] < 0.0 { break #L; }
 *             sum = sum + sin(x[i]) * <double>i;
 *         }
 *         return sum * @gain;
 *     }
 *
 * Things that share a name are told apart by order of appearance: x, x'1, x'2. The text keeps all that
 * decides what a program does, and its comments. It leaves out positions, analyses, the spelling of numbers,
 * the user's own typedefs and enumerations, and what only a Fortran printer needs, such as modules.
 * text_read.c and text_read_expr.c give the grammar.
 */
#ifndef ADJOIN_IR_TEXT_H
#define ADJOIN_IR_TEXT_H

#include "ir/ir.h"

/* Blocks, expressions and types that nest deeper are refused, so that any pass can walk what is read. */
enum { TEXT_DEEPEST_NESTING = 2000 };

/* Two copies of a function give the same text. Functions and globals go by their bare names. */
const char *ir_function_text(const Function *function);
const char *ir_program_text(const Program *program);

/* A verified program; NULL after one error. */
Program *ir_read_text(const char *path, const char *text, Diagnostics *diags);

#endif
