/* What the parts of meaning/ share.
 *
 * Resolving has two steps. *Collecting* reads a scope's declarations as they are written, and looks nothing
 * up but what a USE names. *Completing* a symbol then works out its type, shape and value, on first need, so
 * the order of declarations never matters. An expression that cannot be resolved becomes a foreign value,
 * which fits everywhere, so that one mistake gives one message.
 */
#ifndef ADJOIN_FRONT_FORTRAN_MEANING_RESOLVER_H
#define ADJOIN_FRONT_FORTRAN_MEANING_RESOLVER_H

#include "front/fortran/meaning/symbols.h"

#include <string.h>

enum { LETTERS = 26, LARGEST_KIND = 16 };

typedef enum { STAGE_COLLECTED, STAGE_COMPLETING, STAGE_COMPLETE } Stage;

typedef struct Declaration {
    Stage stage;
    const Diagnostic *fault;
    Scope *home; /* where its expressions are resolved */

    /* As written. */
    const TypeSpec *spec;
    const List *dimensions;
    const Node *length, *initial;
    const Attribute *bind;
    const Statement *statement; /* that defines a type */
    Symbol *previous;           /* the enumerator before this one */
    bool is_external, is_intrinsic, is_saved, is_automatic, is_enumerator, is_in_common;
    bool is_read;            /* as data, so it cannot turn out to be a function */
    const char *unsupported; /* what it is, if that has no translation */

    Scope *interface; /* of a procedure that is declared, not defined */
    /* A scope's own declaration of an external procedure stands for `linked`, which all scopes share. */
    bool is_stub;
    Symbol *linked;
    Map *copies;               /* of a procedure with an assumed rank or CLASS(*): by name, to Symbol */
    const ProgramUnit *parsed; /* of a procedure with CLASS(*), its body before resolving */
    const DataType *given;     /* of a CLASS(*) dummy in a copy */
    const Attribute *pass;     /* PASS or NOPASS, of a procedure component */

    List *specifics; /* of a generic: the names of its members */
    List *parts;     /* of a name with several meanings: generics, a type, and a procedure */
    Map *generics;   /* of a type: each generic binding's name, to a List of the names of specific ones */
    bool is_checked; /* a type whose `fault` takes in all the types that it leads to */
    int alignment;   /* of a type */

    Node *expression; /* of a constant, resolved */
    Node *value;      /* of a constant, or of an index while its loop is being folded; may be NULL */
    Map *pieces;      /* of a variable that DATA sets in parts: an element's index, to its Initial */
    List *sources;    /* of Symbol: those that are written if this one is */
    Symbol *twin;     /* the member of its area that stands for it */
    List *links;      /* to the variables that an EQUIVALENCE ties it to */
    bool is_placed;   /* in a COMMON block or an EQUIVALENCE */
} Declaration;

typedef struct Names {
    struct Resolver *resolver;
    Scope *unit;        /* the scope itself, or for a construct the one that it is in */
    Map *own;           /* what it declares, or a USE names */
    Map *found;         /* remembers what `wildcards` give */
    List *declared;     /* of Symbol, in the order written */
    List *wildcards;    /* of Scope: the modules that it uses without ONLY */
    Map *renamed;       /* a name in a module, to a List of the modules from which a USE renames it */
    List *open_modules; /* of Module: those without source that any name may come from */

    Map *access; /* a name, to the Attribute that makes it public or private */
    bool is_private, saves_all;

    const TypeSpec *implicit[LETTERS];
    bool has_implicit_none;
    bool is_copy; /* of a procedure, for certain ranks and types */
    bool is_left_as_parsed;
    bool hides_host; /* but for `imported` */
    Map *imported;

    List *storage;          /* of Statement: COMMON, EQUIVALENCE, DATA and NAMELIST */
    Map *blocks;            /* "/c/", to the Symbol that holds a COMMON block's attributes */
    Map *definitions;       /* how its statements may define each name; made on first need */
    List *internal_callees; /* of Scope */
} Names;

typedef struct Resolver {
    Meaning *meaning;
    Diagnostics *diags;
    const Diagnostic **blame; /* where a fault is noted; NULL for the scope that it is found in */
    Map *modules;             /* by name, to Scope; a submodule is under "ancestor:name" */
    Map *missing;             /* by name, to the Module without source */
    Map *exportable;          /* every name that any module has */
    Map *externals;           /* by name, to Symbol */
    Map *labelled;            /* by binding label, to the Symbol that is defined with it */
    Map *intrinsics;
    List *scopes, *constructs; /* of Scope */
    List *layouts, *equivalences;
    int suggestions;
    const DataType *types[DATA_CHARACTER][LARGEST_KIND + 1][2];
} Resolver;

static inline bool is(const char *text, const char *word)
{
    return text && strcmp(text, word) == 0;
}

static inline char **split_text(const char *text, const char *separator)
{
    return arena_adopt(g_strsplit(text, separator, -1), (GDestroyNotify)g_strfreev);
}

/* ---- scopes.c ---- */

Scope *new_scope(Resolver *resolver, ProgramUnit *unit, ParsedFile *file, Scope *host);
Scope *new_construct(Scope *host);
Symbol *new_symbol(Scope *scope, SymbolKind kind, const char *name, Span span);
/* Adds a meaning to the scope's name. */
void enter_symbol(Scope *scope, const char *name, Symbol *symbol);
/* The scope's own variable of that name, made if there is none. */
Symbol *declare_name(Scope *scope, const char *name, Span span);
void collect_use(Scope *scope, const Statement *use);
/* In one scope, and in a scope or its hosts. NULL if there is none. */
Symbol *lookup_here(Scope *scope, const char *name);
Symbol *lookup(Scope *scope, const char *name);
/* The next scope in which to look for the name. */
Scope *host_for(const Scope *scope, const char *name);
/* Among the meanings of a name, the one of this kind; may be NULL. */
Symbol *meaning_of_kind(Symbol *symbol, SymbolKind kind);
/* The symbol itself, or the procedure that shares a generic's name; may be NULL. */
Symbol *specific_meaning(Symbol *symbol);
bool is_module(const Scope *scope); /* or a submodule */
bool is_internal(const Scope *unit);
bool is_private_in(const Scope *module, const char *name);

/* ---- faults.c ---- */

void fault(Scope *scope, Span span, const char *remedy, const char *format, ...) G_GNUC_PRINTF(4, 5);
/* Does nothing with NULL. */
void share_fault(Scope *scope, const Diagnostic *cause);
/* The message is `what` followed by the name. */
void fault_undeclared(Scope *scope, Span span, const char *what, const char *name);
/* `need` says what the module is needed for. */
void fault_missing_module(Scope *scope, Span span, const List *imports, const char *need);

/* ---- foreign.c ---- */

Module *module_without_source(Resolver *resolver, const char *name);
Symbol *foreign_name(Scope *scope, Module *module, const char *name, const char *local);
/* A name that nothing declares, as one from a module without source; NULL if it can come from none. */
Symbol *guess_foreign(Scope *scope, const char *name);
/* The same for a name that implicit typing could declare too. */
Symbol *guess_foreign_variable(Scope *scope, const char *name, Span span);
/* What the foreign names in an expression need; NULL if it has none. */
List *foreign_imports(const Node *node);
/* NULL if there is none of that name. */
Scope *intrinsic_module(Resolver *resolver, const char *name);

/* ---- collect.c ---- */

const Attribute *find_attribute(const List *attributes, const char *name);
void apply_entity(Symbol *symbol, const Statement *declaration, const Entity *entity);
void collect_declarations(Scope *scope, const List *statements);
/* A program unit and all that it contains. */
void collect_unit(Scope *scope);

/* ---- complete.c ---- */

/* Its fault, if it has one, becomes that of the scope that needs it. */
void complete(Scope *user, Symbol *symbol);
/* Completes all that the scope declares, and resolves what it says of storage. */
void complete_scope(Scope *scope);
void complete_entity(Symbol *symbol);
/* NULL under IMPLICIT NONE. */
const DataType *implicit_type(Scope *scope, const char *name);
const char *binding_label(Scope *scope, const Attribute *bind, const char *name);

/* ---- datatypes.c ---- */

extern const DataType no_type, foreign_value;

const DataType *intrinsic_type(const Scope *scope, DataClass class, int kind);
const DataType *default_type(const Scope *scope, DataClass class);
const DataType *double_type(const Scope *scope, DataClass class);
/* The real or complex type of the same kind. */
const DataType *type_as(const Scope *scope, const DataType *type, DataClass class);
const DataType *character_type(long length);
const DataType *derived_type(Symbol *type, bool is_polymorphic);
const DataType *callable_type(Scope *interface, const DataType *result);
/* The type of this class that a resolved kind expression selects. */
const DataType *type_of_kind(Scope *scope, DataClass class, const Node *kind);
/* `length` (optional) is an entity's own, after its star. */
const DataType *resolve_spec(Scope *scope, const TypeSpec *spec, const Node *length, Span span);
const DataType *arithmetic_type(const Scope *scope, const DataType *a, const DataType *b);
bool is_numeric(const DataType *type);
bool is_unknown(const DataType *type); /* that of a foreign value */
bool same_data_type(const DataType *a, const DataType *b);
/* Whether a dummy of the first type takes an argument of the second. */
bool type_accepts(const DataType *dummy, const DataType *actual);
long element_bytes(const DataType *type);
int element_alignment(const DataType *type);
/* -1 where it is not a constant. */
long declared_extent(const Symbol *symbol, int dimension);
long element_count(const Symbol *symbol);
const char *describe_value(const Node *node);

/* ---- derived.c ---- */

void complete_type(Symbol *type);
/* Completes the type and all that it leads to. */
void require_type(Scope *user, Symbol *type);
/* Among the ancestors' too; NULL if there is none. */
Symbol *find_component(const Symbol *type, const char *name);
/* The ancestors' first, without the parents themselves. */
List *all_components(const Symbol *type);
/* The Bindings behind a generic one. */
List *generic_bindings(const Symbol *type, const char *name);
int passed_dummy(const Symbol *procedure, const Attribute *pass);
void resolve_constructor(Scope *scope, Node *node, Symbol *type);
/* Drops those with faults, and relates the others to each other. */
void finish_types(Meaning *meaning);

/* ---- procedures.c ---- */

void collect_procedure(Scope *scope);
void collect_interface(Scope *scope, const Statement *block);
void register_definitions(Scope *scope);
void complete_procedure(Symbol *procedure);
/* Makes the results of a function's entries one variable, where they have one type. */
void share_result(Symbol *entry);
/* Takes a name that was declared with a type alone, or not at all, for a procedure. */
void make_procedure(Scope *scope, Symbol *symbol, bool is_function);
/* The Symbol that has the dummies which a caller sees; NULL if the interface is implicit. */
Symbol *characteristics(const Symbol *procedure);
/* The Symbol that all scopes share. */
Symbol *link_procedure(Symbol *procedure);
bool is_defined_externally(const Scope *scope, const char *name);
/* NULL if it cannot be passed. */
Symbol *intrinsic_procedure(Scope *scope, const char *name, Span span);

/* ---- expressions.c, designators.c ---- */

Node *copy_node(const Node *node);
List *copy_nodes(const List *nodes);
void resolve_expression(Scope *scope, Node *node);
/* A resolved copy, for declarations, whose expressions several names may share. NULL for NULL. */
Node *resolved_copy(Scope *scope, const Node *node);
/* Where a procedure's name may stand too. */
void resolve_argument(Scope *scope, Node *node);
/* Gives up on a node, after a fault. */
void abandon(Node *node);
Node *absent_node(Span span);
/* Declares a control's variable in a construct's scope. `spec` is optional. */
void declare_index(Scope *construct, Node *variable, const TypeSpec *spec);
void resolve_control(Scope *scope, Node *control);
void resolve_implied(Scope *scope, Node *loop, bool has_own_index);
/* A NODE_NAME, NODE_APPLY or NODE_MEMBER. */
void resolve_reference(Scope *scope, Node *node);
/* What the name means as data, declared implicitly if need be; NULL after a fault. */
Symbol *data_named(Scope *scope, const char *name, Span span);
void refer_to(Scope *scope, Node *node, Symbol *symbol);
void make_foreign(Node *node, Symbol *symbol);

/* ---- calls.c, generics.c ---- */

/* A NODE_APPLY of a name, which means `symbol` or nothing yet. */
void resolve_named_call(Scope *scope, Node *node, Symbol *symbol, bool is_function);
/* A NODE_APPLY of a NODE_MEMBER. False if it names no binding. */
bool resolve_binding_call(Scope *scope, Node *node, bool is_function);
/* A NODE_APPLY of a resolved procedure pointer or dummy, or of something foreign. */
void resolve_indirect_call(Scope *scope, Node *node, bool is_function);
void resolve_foreign_call(Scope *scope, Node *node);
void resolve_subroutine_call(Scope *scope, Node *node);
void resolve_arguments(Scope *scope, List *arguments);
/* One for each dummy; NULL if they do not pair up. The object, if there is one, goes to dummy `passed`. */
List *pair_arguments(const Symbol *procedure, const List *arguments, Node *object, int passed);
void make_call(Scope *scope, Node *node, Symbol *procedure, const List *arguments, bool is_function);
void make_bound_call(Scope *scope, Node *node, const Binding *binding, Node *object, const List *arguments);
const List *generic_members(Symbol *generic);
/* The specific procedure that a generic name has for these arguments; may be NULL. */
Symbol *choose_specific(Scope *scope, const char *name, const List *arguments, Span span);
const Binding *choose_binding(Scope *scope, const char *name, Node *object, const List *arguments);
/* Makes the node a call, if the program defines this operator or assignment for the operands. */
bool resolve_defined_operation(Scope *scope, Node *node, const char *name, Node *left, Node *right);
void fault_no_specific(Scope *scope, Span span, const char *name, const List *arguments);
void find_routes(Resolver *resolver);

/* ---- openmp.c ---- */

/* Gives the directives among some statements their bodies. */
void nest_directives(Scope *scope, List *statements);
/* Gives a construct its scope, and adds to its body, which is yet to be resolved, what its clauses do. */
void resolve_sharing(Scope *scope, Statement *construct);
/* Where to resolve a call of this name: OpenMP's routines that count threads get a type. */
Scope *scope_of_query(Scope *scope, const Node *name);

/* ---- copies.c ---- */

/* Keeps what copying a procedure for the types of its arguments will need, before it is resolved. */
void keep_parsed(Scope *scope);
/* NULL if it has none. */
const Symbol *assumed_rank_dummy(const Symbol *procedure);
/* Sends a resolved call to the copy of its procedure for its arguments, if it needs one. */
void choose_copy(Scope *scope, Node *call);
/* Turns it into a STATEMENT_BLOCK with a scope, whose body is yet to be resolved. */
void decide_select_rank(Scope *scope, Statement *statement);

/* ---- intrinsics.c, intrinsic_table.c ---- */

bool is_intrinsic_name(const char *name, bool is_function);
/* Makes a NODE_APPLY, whose arguments are resolved, the intrinsic. False if they do not fit it. */
bool resolve_intrinsic(Scope *scope, Node *node, const char *name, bool is_function);
/* How a specific intrinsic is called when it is passed as an argument; NULL if it cannot be. */
const char *specific_argument_type(const char *name, int *count);
bool intrinsic_writes(const char *name, int index);
Node *conversion(const Scope *scope, Node *value, const DataType *type);

/* ---- statements.c, data.c, storage.c, usage.c ---- */

void resolve_body(Scope *scope);
void resolve_data(Scope *scope, const Statement *data);
/* Gives a symbol the Initials of a resolved expression. */
void set_initial(Symbol *symbol, Node *expression);
/* Puts them in order, once all are known. */
void order_initials(Scope *scope, const Symbol *symbol);
void note_common(Scope *scope, const char *name, List *members);
void note_equivalence(Scope *scope, const Statement *set);
void lay_out_storage(Resolver *resolver);
void find_usage(Resolver *resolver);

#endif
