// Calls. `result` is the place of an object that is returned through an address, and otherwise null.
#include "converter.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>

using namespace clang;

// `parameter` is null past the declared ones.
const AstNode *CxxConverter::argument(const Expr *source, QualType parameter)
{
    if (!parameter.isNull() && parameter->isReferenceType()) {
        const bool is_read =
            parameter->getPointeeType().isConstQualified() && source->getType()->isFloatingType();
        return address(is_read && is_marked(source) ? constant_copy(source) : expression(source));
    }
    return is_in_memory(source->getType()) ? address(temporary(source)) : expression(source);
}

void CxxConverter::add_arguments(Children &arguments, const FunctionProtoType *callee,
                                 ArrayRef<const Expr *> given)
{
    for (unsigned i = 0; i < given.size(); i++)
        arguments.push_back(
            argument(given[i], callee && i < callee->getNumParams() ? callee->getParamType(i) : QualType()));
}

// The argument that hands a parameter on as it came.
const AstNode *CxxConverter::forwarded(const ParmVarDecl *parameter)
{
    return load(variable(decl(parameter)));
}

const AstNode *CxxConverter::finish_call(Node callee, Children arguments, QualType returned, Node result)
{
    if (callee->type->kind != AST_TYPE_POINTER)
        return callee;
    // Elsewhere a result's address travels in a register that no parameter of C has.
    if (result && context.getTargetInfo().getTriple().getArch() != llvm::Triple::x86_64 &&
        (callee->kind != AST_DECAY || !callee->children[0]->decl ||
         callee->children[0]->decl->definition == AST_DECLARED))
        return unreadable("a call of a compiled function that returns a class, on this processor");
    if (result)
        arguments.insert(arguments.begin(), address(result));
    arguments.insert(arguments.begin(), callee);
    const Node made = make(AST_CALL, callee->type->element->element, arguments);
    return returned->isReferenceType() ? dereference(made) : made;
}

const AstNode *CxxConverter::method_call(Node result, const CallExpr *source, const CXXMethodDecl *method)
{
    ArrayRef<const Expr *> given(source->getArgs(), source->getNumArgs());
    const auto *access = dyn_cast<MemberExpr>(source->getCallee()->IgnoreParenImpCasts());
    const Expr *receiver = access ? access->getBase() : given.front();
    given = given.drop_front(access ? 0 : 1);
    const Node object = access && access->isArrow() ? expression(receiver) : address(expression(receiver));
    if (method->isTrivial() && isa<CXXDestructorDecl>(method))
        return convert(type(context.VoidTy), object);
    if (method->isTrivial() && given.size() == 1)
        return dereference(let("original", address(expression(given.front())), [&](Node original) {
            return let("target", object, [&](Node target) {
                const QualType held = context.getRecordType(method->getParent());
                return sequence({copy(dereference(target), dereference(original), held)}, target);
            });
        }));
    const bool is_exact = !method->isVirtual() || (access && access->hasQualifier()) ||
                          method->getDevirtualizedMethod(receiver, /*IsAppleKext=*/false) == method;
    const AstDecl *target = is_exact ? decl(method) : virtual_function(method);
    const Node callee = function_pointer(is_marked(receiver) ? marked_method(method, target) : target);
    Children arguments;
    add_arguments(arguments, method->getType()->castAs<FunctionProtoType>(), given);
    // An assignment evaluates its right side first.
    const auto *operation = dyn_cast<CXXOperatorCallExpr>(source);
    if (operation && operation->isAssignmentOp() && receiver->HasSideEffects(context) && !result &&
        given.front()->HasSideEffects(context)) {
        const bool is_place = method->getReturnType()->isReferenceType();
        const Node whole = let("right", arguments.front(), [&](Node right) {
            const Node made = finish_call(callee, {object, right}, method->getReturnType(), nullptr);
            return is_place ? address(made) : made;
        });
        return is_place ? dereference(whole) : whole;
    }
    arguments.insert(arguments.begin(), object);
    return finish_call(callee, arguments, method->getReturnType(), result);
}

const AstNode *CxxConverter::call_through_member(Node result, const CallExpr *source,
                                                 const BinaryOperator *callee)
{
    const Node receiver = expression(callee->getLHS());
    const Node pointer = expression(callee->getRHS());
    if (!pointer->type->record)
        return pointer;
    const auto *signature = callee->getRHS()->getType()->getPointeeType()->castAs<FunctionProtoType>();
    Children arguments = {callee->getOpcode() == BO_PtrMemI ? receiver : address(receiver)};
    add_arguments(arguments, signature, {source->getArgs(), source->getNumArgs()});
    return finish_call(load(field_of(pointer, pointer->type->record->members[0])), arguments,
                       signature->getReturnType(), result);
}

// Null unless Clang knows the function, and C would not.
const AstNode *CxxConverter::builtin_call(const CallExpr *source, const FunctionDecl *callee)
{
    const unsigned builtin = callee->getBuiltinID();
    switch (builtin) {
    case Builtin::BImove:
    case Builtin::BImove_if_noexcept:
    case Builtin::BIforward:
    case Builtin::BIforward_like:
    case Builtin::BIas_const:
    case Builtin::BI__builtin_launder:
        return expression(source->getArg(0));
    case Builtin::BIaddressof:
    case Builtin::BI__addressof:
    case Builtin::BI__builtin_addressof:
        return address(expression(source->getArg(0)));
    case Builtin::BI__builtin_is_constant_evaluated:
    case Builtin::BI__builtin_assume:
        return number(context.BoolTy, 0);
    default:
        break;
    }
    const OverloadedOperatorKind kind = callee->getOverloadedOperator();
    const bool is_standard = callee->isReplaceableGlobalAllocationFunction();
    if (builtin == Builtin::BI__builtin_operator_delete ||
        (is_standard && (kind == OO_Delete || kind == OO_Array_Delete)))
        return release(nullptr, expression(source->getArg(0)), {});
    if (builtin != Builtin::BI__builtin_operator_new && !is_standard)
        return nullptr;
    const Node bytes = expression(source->getArg(0));
    const bool is_aligned = source->getNumArgs() > 1 && source->getArg(1)->getType()->isAlignValT();
    return standard_block(bytes, is_aligned ? expression(source->getArg(1)) : nullptr);
}

const AstNode *CxxConverter::call_into(Node result, const CallExpr *source)
{
    const Expr *target = source->getCallee()->IgnoreParens();
    if (const auto *destruction = dyn_cast<CXXPseudoDestructorExpr>(target))
        return convert(type(context.VoidTy), expression(destruction->getBase()));
    if (const auto *through = dyn_cast<BinaryOperator>(target); through && through->isPtrMemOp())
        return call_through_member(result, source, through);
    // The operand of a literal such as 2.0i is spelt with the suffix.
    if (isa<UserDefinedLiteral>(source) && source->getNumArgs() == 1)
        if (const Node value = constant(source->getArg(0)))
            bound[source->getArg(0)] = value;
    const FunctionDecl *callee = source->getDirectCallee();
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    if (method && method->isImplicitObjectMemberFunction())
        return method_call(result, source, method);
    if (const Node builtin = callee ? builtin_call(source, callee) : nullptr)
        return builtin;
    if (callee && is_library(callee))
        return call(source);
    const Node pointer = expression(source->getCallee());
    const QualType signature = source->getCallee()->getType()->getPointeeType();
    Children arguments;
    add_arguments(arguments, signature.isNull() ? nullptr : signature->getAs<FunctionProtoType>(),
                  {source->getArgs(), source->getNumArgs()});
    return finish_call(pointer, arguments, source->getCallReturnType(context), result);
}
