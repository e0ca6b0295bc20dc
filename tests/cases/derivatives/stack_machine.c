/* Tagged values, which hold a real, an array, a name or an integer, are copied about whole. */
#include <math.h>
#include <string.h>

typedef struct {
    int tag;

    union {
        double *array;
        double number;
        char name[8];
        long integer;
    } as;
} value;

static value number(double v)
{
    return (value){0, {.number = v}};
}

static double real_of(value v)
{
    return v.tag == 0   ? v.as.number
           : v.tag == 1 ? v.as.array[0] * v.as.array[1]
           : v.tag == 2 ? (double)strlen(v.as.name)
                        : (double)v.as.integer;
}

void top(const double *x, double *y)
{
    value stack[6];
    double pair[2] = {x[6], x[7]};
    int n = 0;
    for (const char *op = "0a*1s*i*d*=a2w*3*=s4w*d*=5a*a*="; *op; op++)
        switch (*op) {
        case 'a':
            pair[0] = sin(pair[0]);
            stack[n].tag = 1;
            stack[n++].as.array = pair;
            break;
        case 's':
            stack[n].tag = 2;
            strcpy(stack[n++].as.name, "ab");
            break;
        case 'i':
            stack[n++] = (value){3, {.integer = 2}};
            break;
        case 'd':
            stack[n] = stack[n - 1];
            n++;
            break;
        case 'w': {
            value t = stack[n - 1];
            stack[n - 1] = stack[n - 2];
            stack[n - 2] = t;
            break;
        }
        case '*':
            n--;
            stack[n - 1] = number(real_of(stack[n - 1]) * real_of(stack[n]));
            break;
        case '=':
            *y++ = real_of(stack[--n]);
            break;
        default:
            stack[n++] = number(x[*op - '0']);
        }
}
