// OpenMP's directives: their names, the clauses that bear on results or threads, and their statements.
#include "converter.hpp"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprOpenMP.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/OperatorKinds.h>

using namespace clang;

// Clang may put a clause's expression in a variable of its own.
const AstNode *Converter::clause_value(const Expr *source)
{
    const auto *reference = source ? dyn_cast<DeclRefExpr>(source->IgnoreImplicit()) : nullptr;
    const auto *captured = reference ? dyn_cast<OMPCapturedExprDecl>(reference->getDecl()) : nullptr;
    return expression(captured ? captured->getInit() : source);
}

const AstNode *Converter::clause_item(const Expr *source)
{
    const Expr *bare = source->IgnoreParenImpCasts();
    if (const auto *section = dyn_cast<ArraySectionExpr>(bare)) {
        AstNode *result = node(AST_SECTION, nullptr,
                               {clause_item(section->getBase()), clause_value(section->getLowerBound()),
                                clause_value(section->getLength())});
        result->position = result->children[0]->position;
        return result;
    }
    return expression(bare);
}

const AstNode *Converter::clause(const OMPClause *source)
{
    Children children;
    std::string name = llvm::omp::getOpenMPClauseName(source->getClauseKind()).str();
    if (isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause, OMPReductionClause,
            OMPCopyprivateClause>(source))
        for (const Stmt *item : source->children())
            children.push_back(clause_item(cast<Expr>(item)));
    if (const auto *reduction = dyn_cast<OMPReductionClause>(source)) {
        const bool is_own = llvm::any_of(reduction->reduction_ops(),
                                         [](const Expr *op) { return isa_and_nonnull<CallExpr>(op); });
        const DeclarationName op = reduction->getNameInfo().getName();
        const char *spelling = getOperatorSpelling(op.getCXXOverloadedOperator());
        const bool is_plain = !is_own && reduction->getModifier() != OMPC_REDUCTION_inscan;
        name += " " + (!is_plain ? "?" : spelling ? spelling : op.getAsString());
    } else if (const auto *last = dyn_cast<OMPLastprivateClause>(source)) {
        name += last->getKind() == OMPC_LASTPRIVATE_conditional ? " ?" : "";
    } else if (const auto *condition = dyn_cast<OMPIfClause>(source)) {
        children.push_back(clause_value(condition->getCondition()));
    } else if (const auto *count = dyn_cast<OMPNumThreadsClause>(source)) {
        children.push_back(clause_value(count->getNumThreads()));
    } else if (const auto *schedule = dyn_cast<OMPScheduleClause>(source)) {
        name +=
            schedule->getScheduleKind() != OMPC_SCHEDULE_static || schedule->getChunkSize() ? " uneven" : "";
    }
    AstNode *result = node(AST_CLAUSE, nullptr, children);
    result->text = output.text(name);
    return result;
}

const AstNode *Converter::directive(const OMPExecutableDirective *source)
{
    const bool has_statement = source->hasAssociatedStmt() && !source->isStandaloneDirective();
    Children children = {has_statement ? statement(source->getRawStmt()) : nullptr};
    for (const OMPClause *each : source->clauses())
        children.push_back(clause(each));
    AstNode *result = node(AST_OPENMP, source, children);
    result->text = output.text(llvm::omp::getOpenMPDirectiveName(source->getDirectiveKind()));
    return result;
}
