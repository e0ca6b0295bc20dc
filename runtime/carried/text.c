/* The part of printf that the runtime's messages use. */
#include "carried.h"

enum { MESSAGE_BYTES = 1024, STANDARD_ERROR = 2, BASE = 10, GENERAL_DECIMALS = 3, LARGEST_EXPONENT = 308 };

Item adjoin_text_item(const char *text)
{
    return (Item){text, 0};
}

Item adjoin_number_item(double number)
{
    return (Item){NULL, number};
}

typedef struct {
    char *buffer;
    size_t length, size;
} Text;

static void put(Text *text, const char *from, size_t count)
{
    for (size_t i = 0; i < count && from[i] && text->length + 1 < text->size; i++)
        text->buffer[text->length++] = from[i];
    text->buffer[text->length] = '\0';
}

static void put_digits(Text *text, long long number, int decimals)
{
    if (number >= BASE || decimals > 0)
        put_digits(text, number / BASE, decimals - 1);
    char digit = (char)('0' + number % BASE);
    put(text, ".", decimals == 1);
    put(text, &digit, 1);
}

static void put_fixed(Text *text, double number, int decimals)
{
    put(text, "-", number < 0);
    for (int i = 0; i < decimals; i++)
        number *= BASE;
    put_digits(text, (long long)((number < 0 ? -number : number) + 0.5), decimals);
}

/* For a number that is not negative. */
static void put_general(Text *text, double number)
{
    int exponent = 0;
    for (; number >= BASE && exponent <= LARGEST_EXPONENT; exponent++)
        number /= BASE;
    for (; number > 0 && number < 1; exponent--)
        number *= BASE;
    if (number < BASE) {
        put_fixed(text, number, GENERAL_DECIMALS);
        put(text, "e", 1);
        put_fixed(text, exponent, 0);
    } else {
        put(text, "overflow", strlen("overflow"));
    }
}

void adjoin_format(char *buffer, size_t size, const Item *items)
{
    Text text = {buffer, 0, size};
    put(&text, "", 0);
    for (const char *at = items++->text; *at; at++) {
        if (*at != '%') {
            put(&text, at, 1);
            continue;
        }
        bool has_precision = at[1] == '.';
        int precision = has_precision ? (int)items++->number : 0;
        at += strspn(at, "%.*zt");
        if (*at == 's')
            put(&text, items->text, has_precision ? (size_t)precision : size);
        else if (*at == 'g')
            put_general(&text, items->number);
        else
            put_fixed(&text, items->number, precision);
        items++;
    }
}

/* C libraries share no name for stderr. */
static void say(const char *before, const Item *items, const char *after)
{
    static FILE *errors;
    char message[MESSAGE_BYTES];
    adjoin_format(message, sizeof message, items);
    errors = errors ? errors : fdopen(STANDARD_ERROR, "w");
    if (!errors)
        return;
    fflush(NULL);
    fputs(before, errors);
    fputs(message, errors);
    fputs(after, errors);
    fflush(errors);
}

void adjoin_say(const Item *items)
{
    say("", items, "");
}

void adjoin_say_error(const Item *items)
{
    say("adjoin: error: ", items, "\n");
}
