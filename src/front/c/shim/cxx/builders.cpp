// The nodes and declarations that stand for nothing that the source wrote. An effect may be null, for none.
#include "converter.hpp"

using namespace clang;

AstPosition CxxConverter::position_of(const Stmt *source)
{
    const auto *value = dyn_cast<Expr>(source);
    const SourceLocation location = value ? value->getExprLoc() : source->getBeginLoc();
    return location.isValid() ? output.position(sources, location) : here;
}

AstNode *CxxConverter::make(AstKind kind, const AstType *result, const Children &children)
{
    AstNode *made = node(kind, nullptr, children);
    made->type = result;
    made->position = here;
    return made;
}

const AstNode *CxxConverter::unreadable(StringRef what)
{
    AstNode *result = make(AST_UNSUPPORTED, type(context.VoidTy));
    result->text = output.text(what);
    return result;
}

const AstType *CxxConverter::pointer_to(const AstType *target)
{
    const AstType *&known = pointers[target];
    if (!known) {
        AstType *pointer = output.make<AstType>();
        pointer->kind = AST_TYPE_POINTER;
        pointer->element = target;
        known = pointer;
    }
    return known;
}

const AstType *CxxConverter::type_of_function(const AstType *result,
                                              const std::vector<const AstType *> &parameters)
{
    AstType *function = output.make<AstType>();
    function->kind = AST_TYPE_FUNCTION;
    function->element = result;
    function->parameters = output.array(parameters);
    function->count = static_cast<int>(parameters.size());
    function->has_prototype = true;
    return function;
}

const AstNode *CxxConverter::number(QualType source, long long value)
{
    AstNode *result = make(AST_CONSTANT, type(source));
    result->integer = value;
    return result;
}

const AstNode *CxxConverter::size_of(QualType source)
{
    AstNode *result = make(AST_SIZEOF, type(context.getSizeType()), {nullptr});
    result->operand_type = type(source.getUnqualifiedType());
    return result;
}

const AstNode *CxxConverter::variable(const AstDecl *source)
{
    AstNode *result = make(AST_NAME, source->type);
    result->decl = source;
    return result;
}

const AstNode *CxxConverter::load(Node place)
{
    return make(AST_LOAD, place->type, {place});
}

const AstNode *CxxConverter::address(Node place)
{
    return place->kind == AST_DEREFERENCE ? place->children[0]
                                          : make(AST_ADDRESS, pointer_to(place->type), {place});
}

const AstNode *CxxConverter::dereference(Node pointer)
{
    if (pointer->type->kind != AST_TYPE_POINTER)
        return pointer; // It is unsupported, and so is all that it is part of.
    return pointer->kind == AST_ADDRESS ? pointer->children[0]
                                        : make(AST_DEREFERENCE, pointer->type->element, {pointer});
}

// Of an array or a pointer.
const AstNode *CxxConverter::element(Node array, Node index)
{
    const AstType *held = array->type->element;
    if (!held)
        return array;
    const Node first =
        array->type->kind == AST_TYPE_ARRAY ? make(AST_DECAY, pointer_to(held), {array}) : array;
    return make(AST_SUBSCRIPT, held, {first, index});
}

const AstNode *CxxConverter::field_of(Node record, const AstDecl *field)
{
    AstNode *result = make(AST_MEMBER, field->type, {record});
    result->decl = field;
    return result;
}

const AstNode *CxxConverter::convert(const AstType *to, Node value)
{
    return value->type == to ? value : make(AST_CAST, to, {value});
}

// The pointer to `target` that is so many bytes further on. `bytes` may be null.
const AstNode *CxxConverter::moved(Node pointer, Node bytes, const AstType *target)
{
    if (bytes && (bytes->kind != AST_CONSTANT || bytes->integer))
        pointer = operate(OP_ADD, convert(pointer_to(type(context.CharTy)), pointer), bytes);
    return convert(pointer_to(target), pointer);
}

const AstNode *CxxConverter::operate(Op op, Node left, Node right)
{
    const bool is_test = op == OP_EQ || op == OP_NE || op == OP_LT;
    AstNode *result = make(AST_BINARY, is_test ? type(context.IntTy) : left->type, {left, right});
    result->op = op;
    return result;
}

const AstNode *CxxConverter::assign(Node place, Node value)
{
    return make(AST_ASSIGN, place->type, {place, value});
}

// The value is that of `last`.
const AstNode *CxxConverter::sequence(const Children &effects, Node last)
{
    Children steps;
    for (const Node effect : effects)
        if (effect)
            steps.push_back(evaluate(effect));
    if (steps.empty())
        return last;
    if (last)
        steps.push_back(evaluate(last));
    return make(AST_EFFECTS, last ? last->type : type(context.VoidTy), steps);
}

const AstNode *CxxConverter::when(Node condition, Node effect)
{
    return effect ? make(AST_CONDITIONAL, type(context.VoidTy), {condition, effect, number(context.IntTy, 0)})
                  : nullptr;
}

const AstNode *CxxConverter::guarded(Node effect, Node undoing)
{
    return effect && undoing ? make(AST_GUARDED, type(context.VoidTy), {effect, undoing}) : effect;
}

// The statement.
const AstNode *CxxConverter::evaluate(Node effect)
{
    return effect ? make(AST_EVALUATE, nullptr, {effect}) : nullptr;
}

const AstNode *CxxConverter::function_pointer(const AstDecl *function)
{
    return make(AST_DECAY, pointer_to(function->type), {variable(function)});
}

const AstNode *CxxConverter::invoke(const AstDecl *function, Children arguments)
{
    arguments.insert(arguments.begin(), function_pointer(function));
    return make(AST_CALL, function->type->element, arguments);
}

AstDecl *CxxConverter::local(StringRef name, const AstType *held)
{
    AstDecl *result = output.make<AstDecl>();
    result->kind = AST_DECL_LOCAL;
    result->name = output.text(name);
    AstType *writable = output.make(*held);
    writable->is_const = false;
    result->type = result->written = writable;
    return result;
}

// Evaluates a value once. `use` gets a node for it, and gives a value or an effect.
const AstNode *CxxConverter::let(StringRef name, Node value, Visit use)
{
    if (value->kind == AST_CONSTANT)
        return use(value);
    const AstDecl *holder = local(name, value->type);
    AstNode *definition = make(AST_TEMPORARY, holder->type, {assign(variable(holder), value), nullptr});
    definition->decl = holder;
    return sequence({definition}, use(load(variable(holder))));
}

// `trip` gets the counter, which has the type of `count`.
const AstNode *CxxConverter::repeat(Node count, Visit trip)
{
    AstDecl *counter = local("i", count->type);
    counter->body = make(AST_CONSTANT, count->type);
    const Node body = trip(load(variable(counter)));
    if (!body)
        return nullptr;
    AstNode *first = make(AST_DECLARATION, nullptr);
    first->decl = counter;
    AstNode *step = make(AST_INCREMENT, counter->type, {variable(counter)});
    step->op = OP_ADD;
    const Node test = operate(OP_LT, load(variable(counter)), count);
    return make(AST_BLOCK_VALUE, type(context.VoidTy),
                {make(AST_FOR, nullptr, {first, test, step, evaluate(body)})});
}

// A private function, which the caller gives its body.
AstDecl *CxxConverter::synthesise(const std::string &name, const AstType *result,
                                  const std::vector<const AstDecl *> &parameters)
{
    std::vector<const AstType *> parameter_types;
    parameter_types.reserve(parameters.size());
    for (const AstDecl *parameter : parameters)
        parameter_types.push_back(parameter->type);
    AstDecl *function = output.make<AstDecl>();
    function->kind = AST_DECL_FUNCTION;
    function->name = function->qualified_name = output.text(name);
    function->position = here;
    function->type = type_of_function(result, parameter_types);
    function->members = output.array(parameters);
    function->count = static_cast<int>(parameters.size());
    function->definition = AST_DEFINED;
    function->is_private = function->is_from_header = true;
    symbols.emplace_back(function, nullptr);
    return function;
}

// A function or global that is known only by its label.
AstDecl *CxxConverter::external(const std::string &label, const std::string &name, const AstType *held)
{
    AstDecl *&result = externals[label];
    if (result)
        return result;
    result = output.make<AstDecl>();
    result->kind = held->kind == AST_TYPE_FUNCTION ? AST_DECL_FUNCTION : AST_DECL_GLOBAL;
    result->name = output.text(name);
    result->label = output.text(label);
    result->position = here;
    result->type = held;
    std::vector<const AstDecl *> parameters;
    parameters.reserve(static_cast<size_t>(held->count));
    for (int i = 0; i < held->count; i++)
        parameters.push_back(local(i ? "argument" : "self", held->parameters[i]));
    result->members = output.array(parameters);
    result->count = held->count;
    symbols.emplace_back(result, nullptr);
    return result;
}

// One of <stdlib.h>.
const AstDecl *CxxConverter::c_routine(const char *name, QualType result, ArrayRef<QualType> parameters)
{
    AstDecl *routine = external(name, name, type(context.getFunctionType(result, parameters, {})));
    routine->is_library = true;
    output.add_prologue("#include <stdlib.h>");
    return routine;
}
