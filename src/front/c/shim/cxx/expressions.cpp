// The expressions that C lacks, or takes otherwise. A glvalue becomes a place, as in C.
#include "converter.hpp"

#include <clang/AST/ExprConcepts.h>

using namespace clang;

// Templates are full of branches that can't be taken, and that lead to code which could not be read.
std::optional<bool> CxxConverter::known_truth(const Expr *condition) const
{
    Expr::EvalResult evaluated;
    if (!condition->isPRValue() || !condition->EvaluateAsInt(evaluated, context))
        return std::nullopt;
    return evaluated.Val.getInt().getBoolValue();
}

// Wraps the value of an expression, or the address of its place.
const AstNode *CxxConverter::around(const Expr *source, Visit wrap)
{
    const Node inner = expression(source);
    const bool is_place = source->isGLValue() && !source->refersToBitField();
    return is_place ? dereference(wrap(address(inner))) : wrap(inner);
}

const AstNode *CxxConverter::member_pointer(const ValueDecl *source, QualType pointer)
{
    const auto *method = dyn_cast<CXXMethodDecl>(source);
    if (!method)
        return number(pointer, static_cast<long>(context.getFieldOffset(source) / CHAR_BIT));
    const Node function = function_pointer(method->isVirtual() ? virtual_function(method) : decl(method));
    return load(make(AST_LITERAL, type(pointer), {make(AST_LIST, type(pointer), {function})}));
}

// Whether a pointer to a member is not null. One to data is an offset, so its null is -1.
const AstNode *CxxConverter::is_set(Node pointer)
{
    if (const AstDecl *pair = pointer->type->record)
        return load(field_of(pointer, pair->members[0]));
    return operate(OP_NE, pointer, number(context.getPointerDiffType(), -1));
}

const AstNode *CxxConverter::reference(const DeclRefExpr *source)
{
    const ValueDecl *named = source->getDecl();
    if (isa<EnumConstantDecl>(named))
        return constant(source);
    if (const auto *function = dyn_cast<FunctionDecl>(named))
        return variable(is_library(function) ? library_function(plain_function(function)) : decl(function));
    // A lambda need not capture a constant.
    const auto *local_constant = dyn_cast<VarDecl>(named);
    if (local_constant && local_constant->hasLocalStorage() && source->isNonOdrUse() == NOUR_Constant &&
        local_constant->getDeclContext() != frame.function && !frame.captures.contains(named))
        return named->getType()->isReferenceType() ? expression(local_constant->getInit())
                                                   : temporary(local_constant->getInit());
    return named_place(named);
}

const AstNode *CxxConverter::member_access(const MemberExpr *source)
{
    const ValueDecl *named = source->getMemberDecl();
    const Expr *base = source->getBase();
    if (const auto *field = dyn_cast<FieldDecl>(named))
        return referent(
            member_of(source->isArrow() ? dereference(expression(base)) : expression(base), field),
            field->getType());
    const Node effect = base->HasSideEffects(context) ? expression(base) : nullptr;
    if (isa<EnumConstantDecl>(named))
        return sequence({effect},
                        number(source->getType(), cast<EnumConstantDecl>(named)->getInitVal().getExtValue()));
    const Node place = isa<FunctionDecl>(named) ? variable(decl(named)) : named_place(named);
    return effect ? dereference(sequence({effect}, address(place))) : place;
}

// The value in a place. A choice between places is one between their values.
const AstNode *CxxConverter::loaded(const Expr *source)
{
    const auto *either = dyn_cast<ConditionalOperator>(source->IgnoreParens());
    if (!either || !either->getTrueExpr()->isGLValue() || !either->getFalseExpr()->isGLValue() ||
        known_truth(either->getCond()))
        return is_marked(source) ? held_constant(load(expression(source))) : load(expression(source));
    return node(
        AST_CONDITIONAL, either,
        {expression(either->getCond()), loaded(either->getTrueExpr()), loaded(either->getFalseExpr())});
}

const AstNode *CxxConverter::choice(const ConditionalOperator *source)
{
    const auto arm = [&](const Expr *value) -> Node {
        const AstType *held =
            source->isGLValue() ? pointer_to(type(source->getType())) : type(source->getType());
        if (isa<CXXThrowExpr>(value->IgnoreParens()) && !source->getType()->isVoidType())
            return sequence({expression(value)}, make(AST_ZERO, held));
        return source->isGLValue() ? address(expression(value)) : expression(value);
    };
    Node chosen = nullptr;
    if (const std::optional<bool> truth = known_truth(source->getCond())) {
        chosen = arm(*truth ? source->getTrueExpr() : source->getFalseExpr());
    } else {
        const Children operands = {expression(source->getCond()), arm(source->getTrueExpr()),
                                   arm(source->getFalseExpr())};
        chosen = make(AST_CONDITIONAL, operands[1]->type, operands);
    }
    return source->isGLValue() ? dereference(chosen) : chosen;
}

const AstNode *CxxConverter::cxx_binary(const BinaryOperator *source)
{
    if (source->isCommaOp() && source->isGLValue())
        return around(source->getRHS(),
                      [&](Node right) { return sequence({expression(source->getLHS())}, right); });
    if (source->isAssignmentOp() && is_marked(source->getLHS())) {
        bound.erase(source->getRHS());
        const Node right = held_constant(expression(source->getRHS()));
        bound[source->getRHS()] = right;
    }
    if (source->isPtrMemOp()) {
        const Node object = expression(source->getLHS());
        return dereference(moved(source->getOpcode() == BO_PtrMemI ? object : address(object),
                                 expression(source->getRHS()), type(source->getType())));
    }
    if (const std::optional<bool> truth =
            source->isLogicalOp() ? known_truth(source->getLHS()) : std::nullopt)
        return *truth == (source->getOpcode() == BO_LOr) ? number(context.BoolTy, *truth)
                                                         : expression(source->getRHS());
    if (source->getLHS()->getType()->isMemberFunctionPointerType() && source->isComparisonOp())
        return unsupported(source, "a comparison of pointers to methods");
    return nullptr;
}

// Between a class and its base. A null pointer stays null.
const AstNode *CxxConverter::class_conversion(const CastExpr *source)
{
    const auto step = [&](Node object) {
        return source->getCastKind() == CK_BaseToDerived ? downcast(object, source) : upcast(object, source);
    };
    const Node operand = expression(source->getSubExpr());
    if (!source->getType()->isPointerType())
        return step(operand);
    const auto stays_in_place = [](Node place) {
        while (place->kind == AST_MEMBER && place->decl->offset == 0)
            place = place->children[0];
        return place->kind == AST_DEREFERENCE &&
               (place->children[0]->kind != AST_CAST || place->children[0]->children[0]->kind != AST_BINARY);
    };
    const Node direct = step(dereference(operand));
    if (source->getCastKind() == CK_UncheckedDerivedToBase || operand->kind == AST_ADDRESS ||
        isa<CXXThisExpr>(source->getSubExpr()->IgnoreParenImpCasts()))
        return address(direct);
    if (stays_in_place(direct))
        return convert(type(source->getType()), operand);
    return let("object", operand, [&](Node object) {
        return node(AST_CONDITIONAL, source,
                    {object, address(step(dereference(object))), node(AST_ZERO, source)});
    });
}

const AstNode *CxxConverter::cxx_conversion(const CastExpr *source)
{
    const Expr *operand = source->getSubExpr();
    switch (source->getCastKind()) {
    case CK_LValueToRValue:
        return source->getType()->isNullPtrType() ? node(AST_ZERO, source) : loaded(operand);
    case CK_NoOp:
    case CK_ConstructorConversion:
    case CK_UserDefinedConversion:
        return expression(operand);
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived:
        return class_conversion(source);
    case CK_Dynamic:
        return dynamic_conversion(cast<CXXDynamicCastExpr>(source));
    case CK_LValueBitCast:
        return dereference(moved(address(expression(operand)), nullptr, type(source->getType())));
    case CK_LValueToRValueBitCast:
        return load(dereference(moved(address(expression(operand)), nullptr, type(source->getType()))));
    case CK_NullToPointer:
        return sequence({operand->HasSideEffects(context) ? expression(operand) : nullptr},
                        node(AST_CONSTANT, source));
    case CK_FunctionToPointerDecay:
    case CK_BuiltinFnToFnPtr: {
        const Node function = expression(operand);
        return make(AST_DECAY, pointer_to(function->type), {function});
    }
    case CK_NullToMemberPointer:
        return source->getType()->isMemberDataPointerType() ? number(source->getType(), -1)
                                                            : node(AST_ZERO, source);
    case CK_MemberPointerToBoolean:
        return convert(type(source->getType()), is_set(expression(operand)));
    case CK_BaseToDerivedMemberPointer:
    case CK_DerivedToBaseMemberPointer:
    case CK_ReinterpretMemberPointer:
        return unsupported(source, "this conversion of a pointer to a member");
    default:
        return nullptr;
    }
}

// Null unless the expression is of a kind that templates compute with, and Clang knows its value.
const AstNode *CxxConverter::folded(const Expr *source)
{
    if (!source->isPRValue() ||
        !(source->getType()->isArithmeticType() || source->getType()->isEnumeralType()))
        return nullptr;
    if (const auto *invocation = dyn_cast<CallExpr>(source)) {
        const FunctionDecl *callee = invocation->getDirectCallee();
        return callee && callee->isConstexpr() ? constant(source) : nullptr;
    }
    if (const auto *wrapper = dyn_cast<ConstantExpr>(source); wrapper && wrapper->hasAPValueResult())
        return constant_value(wrapper->getAPValueResult(), source->getType());
    const auto *conversion = dyn_cast<ImplicitCastExpr>(source);
    if (!conversion || conversion->getCastKind() != CK_LValueToRValue)
        return nullptr;
    // A user's named real stays as it was written.
    const auto *named = dyn_cast<DeclRefExpr>(conversion->getSubExpr()->IgnoreParens());
    const bool is_own = named && named->getDecl()->getDeclContext() == frame.function &&
                        source->getType()->isRealFloatingType();
    return is_own ? nullptr : constant(source);
}

// Of a prvalue of class type.
const AstNode *CxxConverter::object_value(const Expr *source)
{
    if (isa<ExprWithCleanups>(source) && !is_in_memory(source->getType()))
        return nullptr;
    const auto *construction = dyn_cast<CXXConstructExpr>(source);
    if (construction && construction->getConstructor()->isTrivial() && construction->getNumArgs() == 1 &&
        !construction->isElidable() && !is_empty(source->getType()) && !is_in_memory(source->getType()))
        return load(expression(construction->getArg(0)));
    if (is_in_memory(source->getType()))
        return temporary(source);
    const auto *conversion = dyn_cast<CastExpr>(source);
    return conversion || isa<CallExpr, StmtExpr, VAArgExpr>(source) ? nullptr : load(temporary(source));
}

const AstNode *CxxConverter::cxx_expression(const Expr *source)
{
    if (const Node known = bound.lookup(source))
        return known;
    if (const Node value = folded(source))
        return value;
    if (const Expr *inner = alias_in(source))
        return expression(inner);
    if (const Node value =
            source->isPRValue() && source->getType()->isRecordType() ? object_value(source) : nullptr)
        return value;
    if (const auto *conversion = dyn_cast<CastExpr>(source))
        return cxx_conversion(conversion);
    if (const auto *named = dyn_cast<DeclRefExpr>(source))
        return reference(named);
    if (const auto *access = dyn_cast<MemberExpr>(source))
        return member_access(access);
    if (const auto *invocation = dyn_cast<CallExpr>(source))
        return call_into(nullptr, invocation);
    if (const auto *operation = dyn_cast<BinaryOperator>(source))
        return cxx_binary(operation);
    if (const auto *either = dyn_cast<ConditionalOperator>(source))
        return choice(either);
    if (const auto *operation = dyn_cast<UnaryOperator>(source);
        operation && operation->getOpcode() == UO_AddrOf) {
        if (!source->getType()->isMemberPointerType())
            return address(expression(operation->getSubExpr()));
        return member_pointer(cast<DeclRefExpr>(operation->getSubExpr()->IgnoreParens())->getDecl(),
                              source->getType());
    }
    if (const auto *full = dyn_cast<ExprWithCleanups>(source))
        return around(full->getSubExpr(), [&](Node inner) { return make(AST_FULL, inner->type, {inner}); });
    if (const auto *made = dyn_cast<MaterializeTemporaryExpr>(source)) {
        if (made->getStorageDuration() > SD_Automatic)
            return unsupported(source, "a static reference to a temporary");
        AstNode *result = temporary(made->getSubExpr());
        result->is_explicit = made->getStorageDuration() == SD_Automatic;
        return result;
    }
    if (const auto *braces = dyn_cast<InitListExpr>(source)) {
        if (braces->getNumInits() == 2 && source->getType()->isAnyComplexType()) {
            AstNode *whole =
                node(AST_BINARY, source, {expression(braces->getInit(0)), expression(braces->getInit(1))});
            whole->op = OP_COMPLEX;
            return whole;
        }
        return source->isGLValue() ? expression(braces->getInit(0)) : nullptr;
    }
    if (isa<CXXThisExpr>(source))
        return frame.self ? address(frame.self) : unsupported(source, "this use of 'this'");
    if (const auto *allocation = dyn_cast<CXXNewExpr>(source))
        return new_expression(allocation);
    if (const auto *deletion = dyn_cast<CXXDeleteExpr>(source))
        return delete_expression(deletion);
    if (const auto *raised = dyn_cast<CXXThrowExpr>(source))
        return throw_expression(raised);
    if (const auto *query = dyn_cast<CXXTypeidExpr>(source)) {
        if (query->isPotentiallyEvaluated())
            return unsupported(source, "typeid of a polymorphic object");
        const QualType asked =
            query->isTypeOperand() ? query->getTypeOperand(context) : query->getExprOperand()->getType();
        return dereference(moved(type_information(asked), nullptr, type(source->getType())));
    }
    if (isa<ArrayInitIndexExpr>(source))
        return array_index;
    if (isa<CXXScalarValueInitExpr, CXXNullPtrLiteralExpr>(source))
        return node(source->getType()->isVoidType() ? AST_EFFECTS : AST_ZERO, source);
    if (const auto *trait = dyn_cast<UnaryExprOrTypeTraitExpr>(source);
        trait && trait->getKind() == UETT_SizeOf)
        return trait->getTypeOfArgument()->isVariableArrayType()
                   ? nullptr
                   : size_of(trait->getTypeOfArgument().getNonReferenceType());
    return nullptr;
}

const AstNode *CxxConverter::expression_by_class(const Expr *source)
{
    const llvm::SaveAndRestore position(here, position_of(source));
    const Node result = cxx_expression(source);
    return result ? result : Converter::expression_by_class(source);
}
