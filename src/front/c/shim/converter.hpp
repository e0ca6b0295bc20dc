// Copies Clang's AST into the plain tree, deciding nothing that C can decide from the copy.
#ifndef ADJOIN_FRONT_C_SHIM_CONVERTER_HPP
#define ADJOIN_FRONT_C_SHIM_CONVERTER_HPP

#include "shim.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/AST/TypeOrdering.h>

class Converter
{
  public:
    Converter(clang::ASTContext &ast, clang::Preprocessor &source,
              const llvm::DenseSet<clang::SourceLocation> &spoilt, Output &into)
        : context(ast), sources(ast.getSourceManager()), preprocessor(source), with_nested(spoilt),
          output(into)
    {
    }

    Converter(const Converter &) = delete;
    Converter &operator=(const Converter &) = delete;
    virtual ~Converter() = default;

    void convert_unit();

    // What is virtual has further cases for C++.
  protected:
    using Children = std::vector<const AstNode *>;

    // declarations.cpp
    const AstType *type(clang::QualType source);
    virtual AstType unqualified_type(const clang::Type *source);
    AstType builtin_type(const clang::Type *source);
    AstType function_type(const clang::FunctionType *source);
    const AstDecl *decl(const clang::NamedDecl *source);
    virtual const char *name_of(const clang::NamedDecl *source);
    void fill_members(AstDecl &result, const std::vector<const clang::NamedDecl *> &source);
    void convert_bodies();
    virtual void fill_function(AstDecl &result, const clang::FunctionDecl *source);
    virtual void fill_variable(AstDecl &result, const clang::VarDecl *source);
    virtual void fill_record(AstDecl &result, const clang::RecordDecl *source);
    void fill_field(AstDecl &result, const clang::FieldDecl *source);
    virtual const AstNode *function_body(const clang::FunctionDecl *source);
    virtual const AstNode *static_initialiser(const clang::VarDecl *source);
    const clang::FunctionDecl *plain_function(const clang::FunctionDecl *builtin);
    virtual bool is_library(const clang::Decl *source) const;
    bool is_root(const clang::NamedDecl *source) const;

    // nodes.cpp
    AstNode *node(AstKind kind, const clang::Stmt *source, const Children &children = {});
    AstNode *unsupported(const clang::Stmt *source, llvm::StringRef what);
    const AstNode *deeper(const clang::Stmt *source, llvm::function_ref<const AstNode *()> convert);
    const AstNode *statement(const clang::Stmt *source);
    virtual const AstNode *statement_by_class(const clang::Stmt *source);
    const AstNode *simple_statement(AstKind kind, const clang::Stmt *source, const Children &children = {});
    virtual const AstNode *declarations(const clang::DeclStmt *source);
    Children statements(const clang::CompoundStmt *source);
    const AstNode *expression(const clang::Expr *source);
    virtual const AstNode *expression_by_class(const clang::Expr *source);
    AstNode *constant(const clang::Expr *source);
    static bool fill_constant(AstNode &result, const clang::APValue &value);
    const AstNode *system_constant(const clang::Expr *source);
    const AstNode *literal(const clang::Expr *source);
    const AstNode *string(const clang::StringLiteral *source);
    const AstNode *name(const clang::DeclRefExpr *source);
    const AstNode *member(const clang::MemberExpr *source);
    const AstNode *conversion(const clang::CastExpr *source);
    const AstNode *unary(const clang::UnaryOperator *source);
    const AstNode *binary(const clang::BinaryOperator *source);
    const AstNode *call(const clang::CallExpr *source);
    const AstNode *size(const clang::UnaryExprOrTypeTraitExpr *source);
    const AstNode *list(const clang::InitListExpr *source);

    // openmp.cpp
    const AstNode *directive(const clang::OMPExecutableDirective *source);
    const AstNode *clause(const clang::OMPClause *source);
    const AstNode *clause_item(const clang::Expr *source);
    const AstNode *clause_value(const clang::Expr *source);

    clang::ASTContext &context;
    const clang::SourceManager &sources;
    clang::Preprocessor &preprocessor;
    const llvm::DenseSet<clang::SourceLocation> with_nested;
    Output &output;

    llvm::DenseMap<clang::QualType, const AstType *> types;
    llvm::DenseMap<const clang::Decl *, AstDecl *> decls;
    llvm::DenseMap<const clang::Expr *, const AstNode *> extents;
    llvm::DenseSet<const clang::RecordDecl *> packed_records;
    // Functions and file-scope variables. Their bodies wait, so that a chain of calls takes no stack.
    std::vector<std::pair<AstDecl *, const clang::NamedDecl *>> symbols;
    size_t converted = 0; // how many of those have their bodies
    int depth = 0;
    bool is_static = false; // within the initialiser of a static object
};

#endif
