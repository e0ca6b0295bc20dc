#include "print/c/names.h"

Names *names_new(void)
{
    return NEW(Names, .claims = standard_claims(), .has_header = {[HEADER_NONE] = true},
               .macros = map_new_by_text(), .by_key = map_new(), .library = map_new_by_text(),
               .symbols = list_new(), .frames = list_new());
}

static bool is_identifier_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte > SCHAR_MAX;
}

static const char *as_identifier(const char *wish)
{
    bool is_sound = wish && *wish && !g_ascii_isdigit(*wish);
    for (const char *next = wish; is_sound && *next; next++)
        is_sound = is_identifier_byte(*next);
    if (is_sound)
        return wish;
    if (!wish || !*wish)
        return "unnamed";
    char *name = arena_format("%s%s", g_ascii_isdigit(*wish) ? "v" : "", wish);
    for (char *next = name; *next; next++)
        if (!is_identifier_byte(*next))
            *next = '_';
    return name;
}

static const char *mention(Names *names, Map *table, const void *key, const char *wish, SymbolKind kind)
{
    Symbol *symbol = map_get(table, key);
    if (!symbol) {
        symbol = NEW(Symbol, .name = kind <= SYMBOL_LINKABLE ? wish : as_identifier(wish), .kind = kind);
        map_put(table, key, symbol);
        list_add(names->symbols, symbol);
    }
    if (names->frame && symbol->latest_user != names->frame && kind < SYMBOL_LIBRARY_TAG)
        list_add(names->frame->symbols, symbol);
    symbol->latest_user = names->frame;
    return symbol->name;
}

const char *name_symbol(Names *names, const void *key, const char *wish, SymbolKind kind)
{
    return kind == SYMBOL_LIBRARY ? name_library(names, wish)
                                  : mention(names, names->by_key, key, wish, kind);
}

const char *name_library(Names *names, const char *name)
{
    return mention(names, names->library, name, name, SYMBOL_LIBRARY);
}

Frame *frame_new(Names *names)
{
    Frame *frame =
        NEW(Frame, .by_key = map_new(), .locals = list_new(), .visible = list_new(), .symbols = list_new());
    list_add(names->frames, frame);
    return frame;
}

const char *name_declare(Names *names, const void *key, const char *wish, Rank rank)
{
    Frame *frame = names->frame;
    LocalName *local = map_get(frame->by_key, key);
    if (!local) {
        local = NEW(LocalName, .name = as_identifier(wish), .rank = rank, .start = list_length(frame->locals),
                    .end = INT_MAX);
        map_put(frame->by_key, key, local);
        list_add(frame->locals, local);
        list_add(frame->visible, local);
    }
    return local->name;
}

const char *name_local(const Names *names, const void *key)
{
    const LocalName *local = names->frame ? map_get(names->frame->by_key, key) : NULL;
    return local ? local->name : NULL;
}

int scope_open(const Names *names)
{
    return list_length(names->frame->visible);
}

void scope_close(Names *names, int scope)
{
    List *visible = names->frame->visible;
    for (int i = scope; i < list_length(visible); i++)
        ((LocalName *)list_at(visible, i))->end = list_length(names->frame->locals);
    list_truncate(visible, scope);
}

static bool is_word(const Names *names, const char *name)
{
    const Claim *claim = map_get(names->claims, name);
    return (claim && claim->kind == CLAIM_WORD && names->has_header[claim->header]) ||
           map_has(names->macros, name);
}

NameSpace name_space_new(void)
{
    return (NameSpace){map_new_by_text(), map_new_by_text()};
}

/* Takes the next numbered form of the wish that is neither in `others` nor anyone's standard name. */
static const char *numbered(const Names *names, NameSpace *space, const char *wish, Map *others)
{
    for (;;) {
        const char *name = arena_format("%s%d", wish, map_count(space->next_numbers, wish, 1) - 1);
        if (!map_has(names->claims, name) && !map_has(names->macros, name) && !map_has(others, name) &&
            map_add(space->taken, name))
            return name;
    }
}

const char *name_unique(const Names *names, NameSpace *space, const char *wish)
{
    wish = as_identifier(wish);
    return !is_word(names, wish) && map_add(space->taken, wish) ? wish
                                                                : numbered(names, space, wish, space->taken);
}

const char *name_field(const Names *names, const char *wish)
{
    if (names->fields)
        map_add(names->fields, wish);
    return is_word(names, wish) ? arena_format("%s_", wish) : as_identifier(wish);
}

static bool is_denied(const Names *names, const Symbol *symbol, Map *local_wishes)
{
    if (symbol->kind == SYMBOL_HOISTED && map_has(local_wishes, symbol->name))
        return true;
    if (symbol->kind == SYMBOL_TYPE && names->fields && map_has(names->fields, symbol->name))
        return true;
    const Claim *claim = map_get(names->claims, symbol->name);
    if (!claim || claim->kind == CLAIM_WORD || symbol->kind == SYMBOL_TAG)
        return is_word(names, symbol->name);
    /* Compilers know the standard functions even without their headers. */
    return symbol->kind != SYMBOL_TYPE || names->has_header[claim->header];
}

/* Returns the ordinary identifiers of file scope. */
static Map *choose_symbols(const Names *names)
{
    Map *local_wishes = map_new_by_text();
    FOR_EACH (const Frame, frame, names->frames)
        FOR_EACH (const LocalName, local, frame->locals)
            map_add(local_wishes, local->name);

    NameSpace ordinary = name_space_new(), tags = names->fields ? ordinary : name_space_new();
    List *denied = list_new();
    for (SymbolKind kind = 0; kind < SYMBOL_KIND_COUNT; kind++) {
        bool is_fixed = kind <= SYMBOL_LINKABLE || kind == SYMBOL_LIBRARY_TAG;
        Map *taken = kind < SYMBOL_LIBRARY_TAG ? ordinary.taken : tags.taken;
        FOR_EACH (Symbol, symbol, names->symbols) {
            if (symbol->kind != kind)
                continue;
            if (is_fixed)
                map_add(taken, symbol->name);
            else if (is_denied(names, symbol, local_wishes) || !map_add(taken, symbol->name))
                list_add(denied, symbol);
        }
    }
    FOR_EACH (Symbol, symbol, denied)
        symbol->name =
            numbered(names, symbol->kind == SYMBOL_TAG ? &tags : &ordinary, symbol->name, local_wishes);
    return ordinary.taken;
}

/* What the locals of one frame must keep clear of. */
typedef struct {
    const Names *names;
    Map *file_scope, *mentioned;
    NameSpace space; /* holds every wish, so that no numbered name is one */
} Surroundings;

/* A parameter, which comments and callers know by its name, may shadow what the function doesn't mention. */
static bool may_have_wish(const Surroundings *around, const LocalName *local)
{
    Map *hidden = local->rank == RANK_PARAMETER ? around->mentioned : around->file_scope;
    return !is_word(around->names, local->name) && !map_has(hidden, local->name);
}

/* Names the locals that share a wish. Scopes nest, so the numbered ones in scope form a stack. */
static void choose_rivals(Surroundings *around, const List *rivals)
{
    const char *wish = ((const LocalName *)list_at(rivals, 0))->name;
    int held_until = 0, next_user = 0, depth = 0;
    int *ends = NEW_ARRAY(int, list_length(rivals));
    List *alternatives = NULL;
    FOR_EACH (LocalName, local, rivals) {
        const LocalName *user;
        while ((user = list_at(rivals, next_user)) && (next_user <= local_index || user->rank != RANK_USER))
            next_user++;
        bool gives_way = local->rank == RANK_GENERATED && user && user->start < local->end;
        if (local->start >= held_until && !gives_way && may_have_wish(around, local)) {
            held_until = local->end;
            continue;
        }
        while (depth && ends[depth - 1] <= local->start)
            depth--;
        alternatives = alternatives ? alternatives : list_new();
        if (depth == list_length(alternatives))
            list_add(alternatives, numbered(around->names, &around->space, wish, around->file_scope));
        local->name = list_at(alternatives, depth);
        ends[depth++] = local->end;
    }
}

static void choose_locals(const Names *names, const Frame *frame, Map *file_scope)
{
    Surroundings around = {names, file_scope, map_new_by_text(), name_space_new()};
    FOR_EACH (const Symbol, symbol, frame->symbols)
        map_add(around.mentioned, symbol->name);
    List *groups = list_new();
    FOR_EACH (LocalName, local, frame->locals) {
        List *rivals = map_list(around.space.taken, local->name);
        if (!list_length(rivals))
            list_add(groups, rivals);
        list_add(rivals, local);
    }
    FOR_EACH (const List, rivals, groups)
        choose_rivals(&around, rivals);
}

void names_choose(Names *names)
{
    Map *file_scope = choose_symbols(names);
    FOR_EACH (const Frame, frame, names->frames)
        choose_locals(names, frame, file_scope);
}
