// Statements and expressions, one node for one.
#include "converter.hpp"

#include <clang/AST/Attr.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

using namespace clang;

AstNode *Converter::node(AstKind kind, const Stmt *source, const Children &children)
{
    AstNode *result = output.make<AstNode>();
    result->kind = kind;
    result->count = static_cast<int>(children.size());
    result->children = children.empty() ? nullptr : output.array(children);
    const auto *value = kind == AST_EVALUATE ? nullptr : dyn_cast_or_null<Expr>(source);
    if (value)
        result->type = type(value->getType());
    if (source)
        result->position = output.position(sources, value ? value->getExprLoc() : source->getBeginLoc());
    return result;
}

AstNode *Converter::unsupported(const Stmt *source, StringRef what)
{
    AstNode *result = node(AST_UNSUPPORTED, source);
    result->text = output.text(what);
    return result;
}

const AstNode *Converter::deeper(const Stmt *source, llvm::function_ref<const AstNode *()> convert)
{
    if (!source)
        return nullptr;
    if (depth == AST_MAX_DEPTH) {
        const AstNode *refused = unsupported(source, "");
        if (output.errors.empty())
            output.add_error(AST_ERROR_LIMIT, refused->position,
                             "this is nested more than " + std::to_string(AST_MAX_DEPTH) + " levels deep");
        return refused;
    }
    depth++;
    const AstNode *result = convert();
    depth--;
    return result;
}

const AstNode *Converter::statement(const Stmt *source)
{
    return deeper(source, [&] { return statement_by_class(source); });
}

const AstNode *Converter::simple_statement(AstKind kind, const Stmt *source, const Children &children)
{
    AstNode *result = node(kind, source, children);
    result->last_line =
        output.position(sources, sources.getExpansionRange(source->getEndLoc()).getEnd()).line;
    return result;
}

Converter::Children Converter::statements(const CompoundStmt *source)
{
    Children children;
    for (const Stmt *each : source->body())
        children.push_back(statement(each));
    return children;
}

const AstNode *Converter::declarations(const DeclStmt *source)
{
    Children children;
    for (const Decl *each : source->decls()) {
        const auto *variable = dyn_cast<VarDecl>(each);
        if (each->hasAttr<CleanupAttr>())
            return unsupported(source, "a cleanup attribute");
        if (variable ? variable->hasExternalStorage() : !isa<TypedefNameDecl>(each))
            continue;
        AstNode *child = node(AST_DECLARATION, nullptr);
        child->decl = decl(cast<NamedDecl>(each));
        child->position = child->decl->position;
        child->last_line = child->decl->last_line;
        children.push_back(child);
    }
    return node(AST_SEQUENCE, source, children);
}

const AstNode *Converter::statement_by_class(const Stmt *source)
{
    if (const auto *value = dyn_cast<Expr>(source))
        return simple_statement(AST_EVALUATE, source, {expression(value)});
    if (const auto *group = dyn_cast<DeclStmt>(source))
        return declarations(group);
    if (const auto *compound = dyn_cast<CompoundStmt>(source))
        return node(AST_COMPOUND, source, statements(compound));
    if (const auto *branch = dyn_cast<IfStmt>(source))
        return node(
            AST_IF, source,
            {expression(branch->getCond()), statement(branch->getThen()), statement(branch->getElse())});
    if (const auto *loop = dyn_cast<ForStmt>(source))
        return node(AST_FOR, source,
                    {statement(loop->getInit()), expression(loop->getCond()), expression(loop->getInc()),
                     statement(loop->getBody())});
    if (const auto *loop = dyn_cast<WhileStmt>(source))
        return node(AST_FOR, source,
                    {nullptr, expression(loop->getCond()), nullptr, statement(loop->getBody())});
    if (const auto *loop = dyn_cast<DoStmt>(source))
        return node(AST_DO, source, {statement(loop->getBody()), expression(loop->getCond())});
    if (const auto *choice = dyn_cast<SwitchStmt>(source))
        return node(AST_SWITCH, source, {expression(choice->getCond()), statement(choice->getBody())});
    if (const auto *label = dyn_cast<CaseStmt>(source))
        return node(
            AST_CASE, source,
            {expression(label->getLHS()), expression(label->getRHS()), statement(label->getSubStmt())});
    if (const auto *label = dyn_cast<DefaultStmt>(source))
        return node(AST_CASE, source, {nullptr, nullptr, statement(label->getSubStmt())});
    if (const auto *label = dyn_cast<LabelStmt>(source)) {
        AstNode *result = node(AST_LABEL, source, {statement(label->getSubStmt())});
        result->decl = decl(label->getDecl());
        return result;
    }
    if (const auto *jump = dyn_cast<GotoStmt>(source)) {
        AstNode *result = node(AST_GOTO, source);
        result->decl = decl(jump->getLabel());
        return result;
    }
    if (const auto *jump = dyn_cast<ReturnStmt>(source))
        return simple_statement(AST_RETURN, source, {expression(jump->getRetValue())});
    if (const auto *attributed = dyn_cast<AttributedStmt>(source))
        return statement(attributed->getSubStmt());
    if (const auto *construct = dyn_cast<OMPExecutableDirective>(source))
        return directive(construct);
    if (isa<BreakStmt, ContinueStmt>(source))
        return node(isa<BreakStmt>(source) ? AST_BREAK : AST_CONTINUE, source);
    if (isa<NullStmt>(source))
        return node(AST_SEQUENCE, source);
    return unsupported(source, isa<AsmStmt>(source)            ? "inline assembly"
                               : isa<IndirectGotoStmt>(source) ? "a computed goto"
                                                               : "this kind of statement");
}

namespace
{

long double to_long_double(const llvm::APFloat &value)
{
    if (value.isNaN() || value.isInfinity())
        return std::copysign(value.isNaN() ? NAN : INFINITY, value.isNegative() ? -1.0F : 1.0F);
    // Two doubles carry the significand of x87's format; the exponent goes apart, as it may exceed theirs.
    int exponent = 0;
    bool is_inexact = false;
    const auto nearest = llvm::APFloat::rmNearestTiesToEven;
    llvm::APFloat rest = frexp(value, exponent, nearest);
    long double sum = 0;
    for (int part = 0; part < 3; part++) {
        llvm::APFloat piece = rest;
        piece.convert(llvm::APFloat::IEEEdouble(), nearest, &is_inexact);
        sum += piece.convertToDouble();
        piece.convert(value.getSemantics(), nearest, &is_inexact);
        rest.subtract(piece, nearest);
    }
    return std::copysign(std::ldexp(sum, exponent), value.isNegative() ? -1.0L : 1.0L);
}

Op binary_op(BinaryOperatorKind kind)
{
    static constexpr std::pair<BinaryOperatorKind, Op> ops[] = {
        {BO_Mul, OP_MUL},        {BO_Div, OP_DIV},         {BO_Rem, OP_REM},  {BO_Add, OP_ADD},
        {BO_Sub, OP_SUB},        {BO_LT, OP_LT},           {BO_GT, OP_GT},    {BO_LE, OP_LE},
        {BO_GE, OP_GE},          {BO_EQ, OP_EQ},           {BO_NE, OP_NE},    {BO_And, OP_BIT_AND},
        {BO_Xor, OP_BIT_XOR},    {BO_Or, OP_BIT_OR},       {BO_LAnd, OP_AND}, {BO_LOr, OP_OR},
        {BO_Shl, OP_SHIFT_LEFT}, {BO_Shr, OP_SHIFT_RIGHT},
    };
    for (const auto &[known, op] : ops)
        if (known == kind)
            return op;
    return OP_NONE;
}

} // namespace

// Null unless Clang can compute the value, and one node can hold it.
AstNode *Converter::constant(const Expr *source)
{
    Expr::EvalResult evaluated;
    if (!source->isPRValue() || !source->EvaluateAsRValue(evaluated, context, is_static) ||
        evaluated.HasSideEffects)
        return nullptr;
    AstNode *result = node(AST_CONSTANT, source);
    return fill_constant(*result, evaluated.Val) ? result : nullptr;
}

bool Converter::fill_constant(AstNode &result, const APValue &value)
{
    if (value.isInt() && (value.getInt().getBitWidth() <= 64 || value.getInt().isRepresentableByInt64()))
        result.integer = value.getInt().extOrTrunc(64).getSExtValue();
    else if (value.isFloat())
        result.real = to_long_double(value.getFloat());
    else if (value.isComplexFloat() && value.getComplexFloatReal().isPosZero())
        result.real = to_long_double(value.getComplexFloatImag());
    else
        return value.isLValue() && value.isNullPointer();
    return true;
}

const AstNode *Converter::system_constant(const Expr *source)
{
    // The name stands for the value before any conversion.
    if (isa<ImplicitCastExpr, ConstantExpr>(source) || !source->getExprLoc().isMacroID())
        return nullptr;
    const std::string macro = system_macro_name(preprocessor, source->getSourceRange());
    AstNode *result = macro.empty() ? nullptr : constant(source);
    // A constant address, such as a handle of MPI's, keeps its meaning and takes the name along.
    if (!result && !macro.empty() && source->getType()->isPointerType() && source->isEvaluatable(context))
        if (const AstNode *address = expression_by_class(source))
            result = node(AST_CAST, source, {address});
    if (result)
        result->text = output.text(macro);
    return result;
}

const AstNode *Converter::literal(const Expr *source)
{
    AstNode *result = constant(source);
    if (!result)
        return unsupported(source, "this constant");
    SmallString<32> buffer;
    const StringRef token = Lexer::getSpelling(sources.getSpellingLoc(source->getBeginLoc()), buffer, sources,
                                               context.getLangOpts());
    // Clang makes up literals that have no token of their own.
    const bool is_own = isa<CharacterLiteral>(source)
                            ? token.ends_with("'")
                            : !token.empty() && (llvm::isDigit(token[0]) || token[0] == '.');
    if (is_own && llvm::all_of(token, llvm::isPrint))
        result->text = output.text(token);
    return result;
}

const AstNode *Converter::string(const StringLiteral *source)
{
    std::string spelling;
    llvm::raw_string_ostream stream(spelling);
    source->outputString(stream);
    std::vector<unsigned> units(source->getLength());
    for (size_t i = 0; i < units.size(); i++)
        units[i] = source->getCodeUnit(i);
    AstNode *result = node(AST_STRING, source);
    result->text = output.text(spelling);
    result->units = output.array(units);
    result->integer = source->getLength();
    return result;
}

const AstNode *Converter::name(const DeclRefExpr *source)
{
    const ValueDecl *named = source->getDecl();
    if (const auto *function = dyn_cast<FunctionDecl>(named))
        named = plain_function(function);
    const Decl *latest = named->getMostRecentDecl();
    if (!is_library(named) && named->isExternallyVisible() &&
        (latest->hasAttr<AsmLabelAttr>() || latest->hasAttr<AliasAttr>()))
        return unsupported(source, "a name that the linker knows by another");
    AstNode *result = isa<EnumConstantDecl>(named) ? constant(source) : node(AST_NAME, source);
    if (!result)
        return unsupported(source, "this constant");
    result->decl = decl(named);
    if (isa<FunctionDecl>(named))
        result->type = result->decl->type;
    return result;
}

const AstNode *Converter::member(const MemberExpr *source)
{
    const AstNode *record = expression(source->getBase());
    if (source->isArrow()) {
        AstNode *target = node(AST_DEREFERENCE, source, {record});
        target->type = type(source->getBase()->getType()->getPointeeType());
        record = target;
    }
    AstNode *result = node(AST_MEMBER, source, {record});
    result->decl = decl(source->getMemberDecl());
    return result;
}

const AstNode *Converter::conversion(const CastExpr *source)
{
    const Children operand = {expression(source->getSubExpr())};
    switch (source->getCastKind()) {
    case CK_LValueToRValue:
        return node(AST_LOAD, source, operand);
    case CK_ArrayToPointerDecay:
    case CK_FunctionToPointerDecay:
    case CK_BuiltinFnToFnPtr:
        return node(AST_DECAY, source, operand);
    case CK_NonAtomicToAtomic:
        // A static object can be left to start at zero, whatever its type.
        if (is_static && source->getSubExpr()->isNullPointerConstant(context, Expr::NPC_NeverValueDependent))
            return node(AST_ZERO, source);
        return unsupported(source, "an atomic operation");
    case CK_ToUnion: {
        AstNode *initialiser = node(AST_LIST, source, operand);
        initialiser->decl = decl(source->getTargetUnionField());
        return node(AST_LITERAL, source, {initialiser});
    }
    default:
        AstNode *result = node(AST_CAST, source, operand);
        result->is_explicit = isa<ExplicitCastExpr>(source);
        return result;
    }
}

const AstNode *Converter::unary(const UnaryOperator *source)
{
    static constexpr std::tuple<UnaryOperatorKind, AstKind, Op> meanings[] = {
        {UO_PostInc, AST_INCREMENT, OP_ADD}, {UO_PreInc, AST_INCREMENT, OP_ADD},
        {UO_PostDec, AST_INCREMENT, OP_SUB}, {UO_PreDec, AST_INCREMENT, OP_SUB},
        {UO_AddrOf, AST_ADDRESS, OP_NONE},   {UO_Deref, AST_DEREFERENCE, OP_NONE},
        {UO_Minus, AST_UNARY, OP_NEG},       {UO_Not, AST_UNARY, OP_BIT_NOT},
        {UO_LNot, AST_UNARY, OP_NOT},        {UO_Real, AST_PART, OP_CREAL},
        {UO_Imag, AST_PART, OP_CIMAG},
    };
    const AstNode *operand = expression(source->getSubExpr());
    for (const auto &[opcode, kind, op] : meanings) {
        if (opcode != source->getOpcode())
            continue;
        AstNode *result = node(kind, source, {operand});
        result->op = op;
        result->is_postfix = source->isPostfix();
        return result;
    }
    return operand; // of + or __extension__
}

const AstNode *Converter::binary(const BinaryOperator *source)
{
    const AstKind kind = source->isAssignmentOp() ? AST_ASSIGN : source->isCommaOp() ? AST_COMMA : AST_BINARY;
    AstNode *result = node(kind, source, {expression(source->getLHS()), expression(source->getRHS())});
    result->op = binary_op(source->getOpcode());
    if (const auto *compound = dyn_cast<CompoundAssignOperator>(source)) {
        result->op = binary_op(BinaryOperator::getOpForCompoundAssignment(source->getOpcode()));
        result->operand_type = type(compound->getComputationLHSType());
    }
    return result;
}

const AstNode *Converter::call(const CallExpr *source)
{
    const FunctionDecl *callee = source->getDirectCallee();
    if (callee && callee->getName().starts_with("__builtin_"))
        if (const AstNode *folded = constant(source))
            return folded;
    Children children = {expression(source->getCallee())};
    for (const Expr *argument : source->arguments())
        children.push_back(expression(argument));
    return node(AST_CALL, source, children);
}

const AstNode *Converter::size(const UnaryExprOrTypeTraitExpr *source)
{
    const QualType measured = source->getTypeOfArgument();
    const bool is_variable = measured->isVariableArrayType();
    if (source->getKind() != UETT_SizeOf || measured->isVoidType() || measured->isFunctionType())
        return constant(source);
    // The operand is evaluated only if its size is variable.
    AstNode *result =
        node(AST_SIZEOF, source,
             {is_variable && !source->isArgumentType() ? expression(source->getArgumentExpr()) : nullptr});
    result->operand_type = type(measured);
    return result;
}

const AstNode *Converter::list(const InitListExpr *source)
{
    const QualType whole = source->getType();
    if (source->isStringLiteralInit() || (whole->isScalarType() && source->getNumInits() == 1))
        return expression(source->getInit(0));
    if (!whole->isArrayType() && !whole->isRecordType())
        return source->getNumInits() ? unsupported(source, "this initialiser") : node(AST_ZERO, source);
    Children children;
    for (const Expr *each : source->inits())
        children.push_back(expression(each));
    AstNode *result = node(AST_LIST, source, children);
    if (const FieldDecl *field = source->getInitializedFieldInUnion())
        result->decl = decl(field);
    return result;
}

const AstNode *Converter::expression(const Expr *source)
{
    return deeper(source, [&]() -> const AstNode * {
        if (const AstNode *macro = system_constant(source))
            return macro;
        // A static initialiser may read a constant or call a function only if that can be done now.
        const auto *conversion = dyn_cast<ImplicitCastExpr>(source);
        const bool is_load = conversion && conversion->getCastKind() == CK_LValueToRValue;
        if (is_static && (is_load || isa<CallExpr, AbstractConditionalOperator, StmtExpr>(source)))
            if (const AstNode *folded = constant(source))
                return folded;
        const AstNode *result = expression_by_class(source);
        return result ? result : unsupported(source, "this kind of expression");
    });
}

const AstNode *Converter::expression_by_class(const Expr *source)
{
    if (const auto *operand = dyn_cast<CastExpr>(source))
        return conversion(operand);
    if (const auto *reference = dyn_cast<DeclRefExpr>(source))
        return name(reference);
    if (const auto *operation = dyn_cast<BinaryOperator>(source))
        return binary(operation);
    if (const auto *operation = dyn_cast<UnaryOperator>(source))
        return unary(operation);
    if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral>(source))
        return literal(source);
    if (const auto *parenthesised = dyn_cast<ParenExpr>(source))
        return expression(parenthesised->getSubExpr());
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(source))
        return node(AST_SUBSCRIPT, source,
                    {expression(subscript->getBase()), expression(subscript->getIdx())});
    if (const auto *access = dyn_cast<MemberExpr>(source))
        return member(access);
    if (const auto *invocation = dyn_cast<CallExpr>(source))
        return call(invocation);
    if (const auto *choice = dyn_cast<ConditionalOperator>(source))
        return node(AST_CONDITIONAL, source,
                    {expression(choice->getCond()), expression(choice->getTrueExpr()),
                     expression(choice->getFalseExpr())});
    if (const auto *choice = dyn_cast<BinaryConditionalOperator>(source))
        return node(AST_CONDITIONAL, source,
                    {expression(choice->getCommon()), nullptr, expression(choice->getFalseExpr())});
    if (const auto *text = dyn_cast<StringLiteral>(source))
        return string(text);
    if (const auto *predefined = dyn_cast<PredefinedExpr>(source))
        return string(predefined->getFunctionName());
    if (const auto *trait = dyn_cast<UnaryExprOrTypeTraitExpr>(source))
        return size(trait);
    if (const auto *braces = dyn_cast<InitListExpr>(source))
        return list(braces);
    if (isa<ImplicitValueInitExpr>(source))
        return node(AST_ZERO, source);
    if (const auto *compound = dyn_cast<CompoundLiteralExpr>(source))
        return node(AST_LITERAL, source, {expression(compound->getInitializer())});
    if (const auto *block = dyn_cast<StmtExpr>(source))
        return node(AST_BLOCK_VALUE, source, statements(block->getSubStmt()));
    if (const auto *fetch = dyn_cast<VAArgExpr>(source))
        return node(AST_VA_ARG, source, {expression(fetch->getSubExpr())});
    if (const auto *generic = dyn_cast<GenericSelectionExpr>(source))
        return expression(generic->getResultExpr());
    if (const auto *choice = dyn_cast<ChooseExpr>(source))
        return expression(choice->getChosenSubExpr());
    if (const auto *wrapper = dyn_cast<ConstantExpr>(source)) {
        const bool was_static = std::exchange(is_static, true);
        const AstNode *result = expression(wrapper->getSubExpr());
        is_static = was_static;
        return result;
    }
    if (isa<AtomicExpr, AddrLabelExpr>(source))
        return unsupported(source,
                           isa<AtomicExpr>(source) ? "an atomic operation" : "the address of a label");
    return constant(source);
}
