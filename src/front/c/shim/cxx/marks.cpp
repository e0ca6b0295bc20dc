// What is marked as non-differentiable. A marked function says so in the tree, and all else comes down to
// that: a value that goes to or comes from a marked place passes through a marked function that returns it.
#include "converter.hpp"

#include <clang/AST/Attr.h>

using namespace clang;

namespace
{

bool has_attribute(const Decl *source)
{
    for (const Decl *each : source->redecls())
        for (const AnnotateAttr *attribute : each->specific_attrs<AnnotateAttr>())
            if (attribute->getAnnotation() == "non_differentiable")
                return true;
    return false;
}

bool reaches_reals(const Type *source, llvm::DenseSet<const Type *> &seen)
{
    const Type *held = source->getBaseElementTypeUnsafe()->getUnqualifiedDesugaredType();
    if (held->isPointerType() || held->isReferenceType())
        return reaches_reals(held->getPointeeType().getTypePtr(), seen);
    const CXXRecordDecl *record = held->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || !seen.insert(held).second)
        return held->isFloatingType();
    const auto reaches = [&](QualType part) { return reaches_reals(part.getTypePtr(), seen); };
    return llvm::any_of(record->bases(),
                        [&](const CXXBaseSpecifier &base) { return reaches(base.getType()); }) ||
           llvm::any_of(record->fields(), [&](const FieldDecl *field) { return reaches(field->getType()); });
}

// The object of a call of a method; null for any other call.
const Expr *receiver_of(const CallExpr *source)
{
    if (const auto *call = dyn_cast<CXXMemberCallExpr>(source))
        return call->getImplicitObjectArgument();
    return isa<CXXOperatorCallExpr>(source) && isa_and_nonnull<CXXMethodDecl>(source->getCalleeDecl())
               ? source->getArg(0)
               : nullptr;
}

// What a place, a pointer or an iterator is taken from; may be null.
const Expr *whole_of(const Expr *source)
{
    if (const auto *access = dyn_cast<MemberExpr>(source))
        return access->getBase();
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(source))
        return subscript->getBase();
    if (const auto *operation = dyn_cast<UnaryOperator>(source))
        return operation->getSubExpr();
    if (const auto *sum = dyn_cast<BinaryOperator>(source); sum && sum->getType()->isPointerType())
        return sum->isAdditiveOp() ? sum->getLHS() : nullptr;
    if (const auto *call = dyn_cast<CallExpr>(source))
        return receiver_of(call);
    const auto *named = dyn_cast<DeclRefExpr>(source);
    const auto *alias = named ? dyn_cast<VarDecl>(named->getDecl()) : nullptr;
    const bool is_alias =
        alias && !isa<ParmVarDecl>(alias) && (alias->getType()->isReferenceType() || alias->isImplicit());
    return is_alias ? alias->getInit() : nullptr;
}

} // namespace

bool leads_to_reals(QualType source)
{
    llvm::DenseSet<const Type *> seen;
    return reaches_reals(source.getTypePtr(), seen);
}

// `record` may be null.
bool CxxConverter::is_marked_class(Class record) const
{
    if (!record || has_attribute(record))
        return record;
    auto *marks = clad_member<ClassTemplateDecl>("NonDifferentiable");
    void *unused = nullptr;
    const TemplateArgument chosen(context.getCanonicalType(context.getRecordType(record)));
    const CXXRecordDecl *mark = marks ? marks->findSpecialization(chosen, unused) : nullptr;
    return mark && mark->hasDefinition();
}

bool CxxConverter::is_marked(const ValueDecl *source) const
{
    return has_attribute(source) || is_marked_class(dyn_cast<CXXRecordDecl>(source->getDeclContext()));
}

bool CxxConverter::is_marked(const Expr *source) const
{
    llvm::SmallPtrSet<const Expr *, 8> seen;
    for (; source && seen.insert(source).second; source = whole_of(source)) {
        source = source->IgnoreParenImpCasts();
        const Decl *named = isa<CallExpr>(source) ? cast<CallExpr>(source)->getCalleeDecl()
                                                  : source->getReferencedDeclOfCallee();
        if (isa_and_nonnull<ValueDecl>(named) && is_marked(cast<ValueDecl>(named)))
            return true;
    }
    return false;
}

// The same value, with no derivative.
const AstNode *CxxConverter::held_constant(Node value)
{
    const AstType *held = value->type;
    if (value->kind == AST_CONSTANT ||
        (held->kind != AST_TYPE_REAL && held->kind != AST_TYPE_COMPLEX && held->kind != AST_TYPE_RECORD))
        return value;
    AstDecl *&identity = forwarders[held];
    if (!identity) {
        const AstDecl *parameter = local("value", held);
        identity = synthesise("held_constant", parameter->type, {parameter});
        identity->body = make(AST_RETURN, nullptr, {load(variable(parameter))});
        identity->is_marked = true;
    }
    return invoke(identity, {value});
}

// An effect that takes the derivatives from what has just been initialised; may be null.
const AstNode *CxxConverter::hold_constant(Node place, QualType held)
{
    if (held->isReferenceType() || held->isPointerType() || !leads_to_reals(held) ||
        !held.isTriviallyCopyableType(context))
        return nullptr;
    if (const ConstantArrayType *array = context.getAsConstantArrayType(held))
        return each_element(place, held,
                            [&](Node each) { return hold_constant(each, array->getElementType()); });
    return held->isArrayType() ? nullptr : assign(place, held_constant(load(place)));
}

// For a reference to const, which would otherwise lead a callee past the mark.
const AstNode *CxxConverter::constant_copy(const Expr *source)
{
    const AstDecl *holder = local("constant", type(source->getType()));
    const Node value = held_constant(load(expression(source)));
    AstNode *result = make(AST_TEMPORARY, holder->type, {assign(variable(holder), value), nullptr});
    result->decl = holder;
    result->is_explicit = true;
    return result;
}

// What to call for a method of a marked object. One that only gives an address needs no mark.
const AstDecl *CxxConverter::marked_method(const CXXMethodDecl *source, const AstDecl *callee)
{
    const QualType returned = source->getReturnType();
    const bool moves_reals = (!returned->hasPointerRepresentation() && leads_to_reals(returned)) ||
                             llvm::any_of(source->parameters(), [](const ParmVarDecl *each) {
                                 return leads_to_reals(each->getType());
                             });
    if (!moves_reals || callee->is_marked || source->isVariadic())
        return callee;
    if (!forwarders.contains(callee))
        (forwarders[callee] = forwarder(callee, "_constant"))->is_marked = true;
    return forwarders[callee];
}
