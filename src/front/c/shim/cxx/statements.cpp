// The statements that C lacks, and those that may declare variables in C++.
#include "converter.hpp"

#include <clang/AST/Attr.h>

using namespace clang;

const AstNode *CxxConverter::declarations(const DeclStmt *source)
{
    Children children;
    for (const Decl *each : source->decls()) {
        if (each->hasAttr<CleanupAttr>())
            return unsupported(source, "a cleanup attribute");
        if (const auto *declared = dyn_cast<VarDecl>(each); declared && !declared->hasExternalStorage())
            children.push_back(declare(declared));
    }
    return node(AST_SEQUENCE, source, children);
}

// `rest`, in the scope of whichever statements of `setup` are not null.
const AstNode *CxxConverter::scoped(Children setup, Node rest)
{
    llvm::erase(setup, nullptr);
    if (setup.empty() && rest)
        return rest;
    setup.push_back(rest);
    return make(AST_COMPOUND, nullptr, setup);
}

namespace
{

bool can_be_entered(const Stmt *source)
{
    return source && !isa<SwitchStmt, Expr>(source) &&
           (isa<SwitchCase, LabelStmt>(source) || llvm::any_of(source->children(), can_be_entered));
}

} // namespace

const AstNode *CxxConverter::if_statement(const IfStmt *source)
{
    const Children setup = {statement(source->getInit()), statement(source->getConditionVariableDeclStmt())};
    const std::optional<bool> truth =
        source->isConsteval() ? source->isNegatedConsteval() : known_truth(source->getCond());
    if (truth && !can_be_entered(*truth ? source->getElse() : source->getThen()))
        return scoped(
            setup, make(AST_COMPOUND, nullptr, {statement(*truth ? source->getThen() : source->getElse())}));
    return scoped(setup, node(AST_IF, source,
                              {expression(source->getCond()), statement(source->getThen()),
                               statement(source->getElse())}));
}

// A loop whose condition declares a variable anew in each trip.
const AstNode *CxxConverter::loop_with_variable(const DeclStmt *declared, const Expr *condition,
                                                const Stmt *body)
{
    const Node declaration = statement(declared);
    const Node exit =
        make(AST_IF, nullptr, {expression(condition), make(AST_SEQUENCE, nullptr), make(AST_BREAK, nullptr)});
    return make(AST_FOR, nullptr, {nullptr, nullptr, nullptr, scoped({declaration, exit}, statement(body))});
}

const AstNode *CxxConverter::cxx_statement(const Stmt *source)
{
    if (const auto *branch = dyn_cast<IfStmt>(source))
        return if_statement(branch);
    if (const auto *jump = dyn_cast<ReturnStmt>(source)) {
        const VarDecl *named = jump->getNRVOCandidate();
        const bool is_there = frame.result && named && named->isNRVOVariable();
        return simple_statement(AST_RETURN, source, {is_there ? nullptr : give_back(jump->getRetValue())});
    }
    if (const auto *loop = dyn_cast<CXXForRangeStmt>(source)) {
        const Children setup = {statement(loop->getInit()), statement(loop->getRangeStmt()),
                                statement(loop->getBeginStmt()), statement(loop->getEndStmt())};
        const Node item = statement(loop->getLoopVarStmt());
        return scoped(setup, node(AST_FOR, source,
                                  {nullptr, expression(loop->getCond()), expression(loop->getInc()),
                                   scoped({item}, statement(loop->getBody()))}));
    }
    if (const auto *loop = dyn_cast<WhileStmt>(source); loop && loop->getConditionVariable())
        return loop_with_variable(loop->getConditionVariableDeclStmt(), loop->getCond(), loop->getBody());
    if (const auto *loop = dyn_cast<ForStmt>(source); loop && loop->getConditionVariable())
        return unsupported(source, "a declaration in the condition of a for loop");
    if (const auto *cases = dyn_cast<SwitchStmt>(source)) {
        const Children setup = {statement(cases->getInit()),
                                statement(cases->getConditionVariableDeclStmt())};
        return scoped(setup, Converter::statement_by_class(source));
    }
    if (const auto *attempt = dyn_cast<CXXTryStmt>(source))
        return try_statement(attempt);
    return nullptr;
}

const AstNode *CxxConverter::statement_by_class(const Stmt *source)
{
    const llvm::SaveAndRestore position(here, position_of(source));
    const Node result = cxx_statement(source);
    return result ? result : Converter::statement_by_class(source);
}
