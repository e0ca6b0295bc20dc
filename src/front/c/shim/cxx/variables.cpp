// Variables: what their names lead to, and how they get their first values.
//
// A global that the linker knows is shared with the original, which initialises it. A constant is copied. Any
// other is reached by its name if the output is attached to the source, and otherwise copied too.
#include "converter.hpp"

#include <clang/AST/Attr.h>

#include <cmath>

using namespace clang;

// Null unless the value can be written as C's initialiser.
const AstNode *CxxConverter::constant_value(const APValue &value, QualType held)
{
    if (value.isAbsent() || value.isIndeterminate())
        return make(AST_ZERO, type(held));
    if (value.isStruct() || value.isUnion())
        return constant_record(value, held->getAsCXXRecordDecl());
    if (value.isLValue() && !value.isNullPointer())
        return constant_address(value, held);
    if (value.isComplexFloat()) {
        const QualType part = held->castAs<ComplexType>()->getElementType();
        AstNode *whole = make(AST_BINARY, type(held),
                              {constant_value(APValue(value.getComplexFloatReal()), part),
                               constant_value(APValue(value.getComplexFloatImag()), part)});
        whole->op = OP_COMPLEX;
        return whole;
    }
    if (!value.isArray()) {
        AstNode *scalar = make(AST_CONSTANT, type(held));
        return fill_constant(*scalar, value) ? scalar : nullptr;
    }
    const QualType each = context.getAsArrayType(held)->getElementType();
    Children items;
    for (unsigned i = 0; i < value.getArrayInitializedElts(); i++)
        items.push_back(constant_value(value.getArrayInitializedElt(i), each));
    if (value.hasArrayFiller()) {
        const Node filler = constant_value(value.getArrayFiller(), each);
        if (!filler || !is_zero_constant(filler))
            items.resize(value.getArraySize(), filler);
    }
    return llvm::is_contained(items, nullptr) ? nullptr : make(AST_LIST, type(held), items);
}

bool CxxConverter::is_zero_constant(Node value)
{
    if (value->kind == AST_CONSTANT)
        return !value->integer && value->real == 0 && !std::signbit(value->real);
    return value->kind == AST_ZERO ||
           (value->kind == AST_LIST &&
            std::all_of(value->children, value->children + value->count, is_zero_constant));
}

const AstNode *CxxConverter::constant_record(const APValue &value, Class source)
{
    const AstDecl *record = decl(source);
    AstNode *result = nullptr;
    const AstType *held = type(context.getRecordType(source));
    if (value.isUnion()) {
        const FieldDecl *field = value.getUnionField();
        const Node item = field ? constant_value(value.getUnionValue(), field->getType()) : nullptr;
        result = item ? make(AST_LIST, held, {item}) : nullptr;
        if (result)
            result->decl = decl(field);
        return field ? result : make(AST_ZERO, held);
    }
    if (source->isDynamicClass() || is_library(source))
        return nullptr;
    const std::vector<Piece> &pieces = layout_of(source).pieces;
    Children items(static_cast<size_t>(record->count), make(AST_ZERO, held));
    const auto put = [&](const Decl *part, const APValue &own, QualType part_type) {
        const auto piece = llvm::find_if(pieces, [part](const Piece &each) { return each.source == part; });
        if (piece == pieces.end())
            return is_empty(part_type);
        return (items[static_cast<size_t>(piece->field->index)] = constant_value(own, part_type)) != nullptr;
    };
    unsigned position = 0;
    for (const CXXBaseSpecifier &base : source->bases())
        if (!put(base.getType()->getAsCXXRecordDecl()->getCanonicalDecl(), value.getStructBase(position++),
                 base.getType()))
            return nullptr;
    for (const FieldDecl *field : source->fields())
        if (field->isUnnamedBitField() ||
            !put(field, value.getStructField(field->getFieldIndex()), field->getType()))
            return nullptr;
    return make(AST_LIST, held, items);
}

// Of a function, a string or a whole variable, or of its first element.
const AstNode *CxxConverter::constant_address(const APValue &value, QualType held)
{
    if (!value.getLValueOffset().isZero())
        return nullptr;
    if (const auto *named = value.getLValueBase().dyn_cast<const ValueDecl *>()) {
        if (isa<FunctionDecl>(named))
            return function_pointer(decl(named));
        if (!isa<VarDecl>(named))
            return nullptr;
        Node place = variable(decl(named));
        if (!context.hasSameUnqualifiedType(named->getType(), held->getPointeeType()) &&
            named->getType()->isArrayType())
            place = element(place, number(context.IntTy, 0));
        return convert(type(held), address(place));
    }
    const auto *text = dyn_cast_or_null<StringLiteral>(value.getLValueBase().dyn_cast<const Expr *>());
    return text ? make(AST_DECAY, type(held), {string(text)}) : nullptr;
}

// Null if the variable gets its value when the program runs.
const AstNode *CxxConverter::constant_initialiser(const VarDecl *source)
{
    const Expr *initialiser = source->getAnyInitializer(source);
    const auto *construction = dyn_cast_or_null<CXXConstructExpr>(initialiser);
    if (!initialiser ||
        (construction && construction->getConstructor()->isTrivial() && !construction->getNumArgs()))
        return make(AST_ZERO, type(source->getType()));
    if (initialiser->isValueDependent())
        return nullptr;
    const APValue *value = source->evaluateValue();
    return value ? constant_value(*value, source->getType()) : nullptr;
}

// Runs the initialiser unless it has been run.
const AstNode *CxxConverter::initialise_once(const VarDecl *source)
{
    AstDecl *guard = local(stem_of(source) + "_is_set", type(context.BoolTy));
    guard->kind = AST_DECL_GLOBAL;
    guard->position = here;
    guard->is_from_header = true;
    guard->is_private = decl(source)->is_private;
    guard->definition = guard->is_private ? AST_DEFINED : AST_DECLARED;
    if (!guard->is_private) {
        // The first byte of the compiler's own guard says the same.
        std::string label;
        llvm::raw_string_ostream stream(label);
        mangler->mangleStaticGuardVariable(source, stream);
        guard->label = output.text(label);
    }
    guard->is_thread_local = source->getTLSKind() != VarDecl::TLS_None;
    symbols.emplace_back(guard, nullptr);
    const Node first =
        sequence({initialise(variable(decl(source)), source->getType(), source->getAnyInitializer()),
                  assign(variable(guard), number(context.BoolTy, 1))});
    return when(operate(OP_EQ, load(variable(guard)), number(context.BoolTy, 0)), first);
}

namespace
{

// Whether a static local's function is how the rest of the program gets at it, as with a singleton.
bool is_handed_out(const VarDecl *source)
{
    const auto *function = dyn_cast<FunctionDecl>(source->getDeclContext());
    return function && !function->getReturnType()->getPointeeType().isNull();
}

} // namespace

void CxxConverter::fill_global(AstDecl &result, const VarDecl *source)
{
    result.kind = AST_DECL_GLOBAL;
    result.is_thread_local = source->getTLSKind() != VarDecl::TLS_None;
    const bool is_defined = source->isThisDeclarationADefinition() || source->getAnyInitializer();
    const Node initial = is_defined ? constant_initialiser(source) : nullptr;
    const bool is_constant =
        initial && source->getType().isConstantStorage(context, /*ExcludeCtor=*/true, /*ExcludeDtor=*/true);
    const bool is_linked =
        source->isExternallyVisible() && (!source->isStaticLocal() || is_handed_out(source));
    const bool is_named = !is_linked && !source->isStaticLocal() && (input.is_attached || input.is_included);
    result.is_private = is_constant || !(is_linked || is_named);
    if (!is_constant)
        result.type = type(context.getUnqualifiedArrayType(source->getType()));
    if (!result.is_private)
        result.label = output.text(label_of(source));
    if (!result.is_private && is_named)
        result.qualified_name = output.text("::" + qualified_name(source));
    if (result.is_private || (initial && !is_named)) {
        result.body = initial;
        result.definition =
            context.GetGVALinkageForVariable(source) == GVA_StrongExternal ? AST_DEFINED : AST_DEFINED_WEAKLY;
    }
    result.is_from_header = is_in_header(source);
    has_hidden_state |= source->isStaticLocal() && !source->getType().isConstQualified();
    symbols.emplace_back(&result,
                         result.is_private && !initial && !source->isStaticLocal() ? source : nullptr);
}

// Only a private global without a constant value gets here, and has none: it gets a function instead.
const AstNode *CxxConverter::static_initialiser(const VarDecl *source)
{
    if (is_library(source))
        return Converter::static_initialiser(source);
    AstDecl *global = decls[source->getCanonicalDecl()];
    frame = Frame();
    here = global->position;
    AstDecl *starter = synthesise(stem_of(source) + "_start", type(context.VoidTy), {});
    starter->body = evaluate(initialise_once(source));
    global->starter = starter;
    return nullptr;
}

void CxxConverter::fill_variable(AstDecl &result, const VarDecl *source)
{
    if (source->hasGlobalStorage()) {
        if (is_library(source))
            Converter::fill_variable(result, source);
        else
            fill_global(result, source);
        return;
    }
    result.kind = AST_DECL_LOCAL;
    const QualType held = source->getType();
    const auto *parameter = dyn_cast<ParmVarDecl>(source);
    if (parameter && is_in_memory(held))
        result.type = pointer_to(type(held.getUnqualifiedType()));
    else if (held->isRecordType() || held->isArrayType())
        result.type = type(context.getUnqualifiedArrayType(held)); // Its constructor writes it.
    if (parameter)
        result.written =
            parameter->getOriginalType()->isArrayType() ? type(parameter->getOriginalType()) : result.type;
}

// The statements that start its life.
const AstNode *CxxConverter::declare(const VarDecl *source)
{
    const QualType held = source->getType();
    const Expr *initialiser = source->getInit();
    if (frame.result && source->isNRVOVariable()) {
        const Node destruction = destroy(frame.result, held);
        AstNode *unless_returned = destruction ? make(AST_AT_EXIT, nullptr, {destruction}) : nullptr;
        if (unless_returned)
            unless_returned->is_explicit = true;
        return make(AST_SEQUENCE, nullptr,
                    {evaluate(initialise(frame.result, held, initialiser)), unless_returned});
    }
    AstNode *declaration = make(AST_DECLARATION, nullptr);
    declaration->decl = decl(source);
    declaration->position = declaration->decl->position;
    declaration->last_line = declaration->decl->last_line;
    const llvm::SaveAndRestore position(here, declaration->position);
    AstDecl *own = decls[source->getCanonicalDecl()];
    if (source->isStaticLocal())
        return own->body ? nullptr : evaluate(initialise_once(source));

    Children steps = {declaration};
    if (initialiser && held->isReferenceType())
        own->body = address(expression(initialiser));
    else if (initialiser && !held->isRecordType() && !held->isArrayType())
        own->body = expression(initialiser);
    else if (initialiser && is_plain_initialiser(initialiser))
        own->body = plain_initialiser(initialiser);
    else
        steps.push_back(evaluate(initialise(variable(own), held, initialiser)));
    if (initialiser && is_marked(source))
        steps.push_back(evaluate(hold_constant(variable(own), held)));
    if (const Node destruction = destroy(variable(own), held))
        steps.push_back(make(AST_AT_EXIT, nullptr, {destruction}));
    if (const auto *whole = dyn_cast<DecompositionDecl>(source))
        for (const BindingDecl *binding : whole->bindings())
            if (const VarDecl *holder = binding->getHoldingVar())
                steps.push_back(declare(holder));
    return make(AST_SEQUENCE, nullptr, steps);
}

const AstNode *CxxConverter::referent(Node place, QualType declared)
{
    return declared->isReferenceType() ? dereference(load(place)) : place;
}

const AstNode *CxxConverter::named_place(const ValueDecl *source)
{
    if (const FieldDecl *field = frame.captures.lookup(source))
        return referent(member_of(frame.object, field), field->getType());
    if (const auto *binding = dyn_cast<BindingDecl>(source))
        return expression(binding->getBinding());
    const auto *named = dyn_cast<VarDecl>(source);
    if (!named)
        return unreadable("this name");
    if (frame.result && named->isNRVOVariable())
        return frame.result;
    const Node place = variable(decl(named));
    const bool is_indirect =
        named->isExceptionVariable() || (isa<ParmVarDecl>(named) && is_in_memory(named->getType()));
    return is_indirect ? dereference(load(place)) : referent(place, named->getType());
}
