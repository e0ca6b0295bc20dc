// Finds a function's custom derivatives by Clad's conventions, and writes their adapters: ir/given_rules.h.
#ifndef ADJOIN_FRONT_C_SHIM_CXX_RULES_HPP
#define ADJOIN_FRONT_C_SHIM_CXX_RULES_HPP

#include "converter.hpp"

// One way to call one kind of rule.
class CxxConverter::Adapter
{
  public:
    // Rules differ in whether they take derivatives that are const, and the adjoint of a result that has
    // none.
    struct Form {
        bool is_writable, has_seed;
    };

    Adapter(CxxConverter &converter, const clang::FunctionDecl *routine, GivenKind sought, Form way);
    // Whether a function of this name takes the routine's own types.
    bool resolve(clang::DeclContext *scope, const std::string &name);
    // After that has succeeded.
    void write(AstRule &rule);
    std::string signature(const std::string &name) const;

  private:
    // A parameter of the routine, or its result.
    struct Operand {
        clang::QualType declared;
        std::string name;
        const AstDecl *value = nullptr, *derivative = nullptr;
    };

    Operand add_operand(clang::QualType declared, const std::string &name, bool is_single);
    void add_operands();
    Node zeroed(clang::QualType held);
    Node place_of(const Operand &operand, const AstDecl *parameter);
    clang::Expr *opaque(clang::QualType held, clang::ExprValueKind category, Node meaning);
    void pass(clang::QualType declared, const std::string &name, Node place);
    void pass_pointer(clang::QualType pointer, const std::string &name, Node value);
    void pass_derivative(const Operand &operand);
    void pass_seed();
    void pass_tag();
    bool takes_own_types() const;
    clang::Expr *delivered(clang::Expr *pair);

    CxxConverter &owner;
    clang::ASTContext &context;
    const clang::FunctionDecl *source;
    const GivenKind kind;
    const Form form;

    clang::QualType made; // the result, or a constructor's object
    Operand result;       // has no value if the adapter returns it, or there is none
    std::vector<Operand> operands;
    std::vector<const AstDecl *> parameters;
    std::vector<char> is_paired;
    Children steps;
    Node returned = nullptr;

    std::vector<clang::Expr *> arguments;
    std::vector<std::string> spellings;
    size_t exact = 0; // how many of the arguments tell this routine from others of its name
    const clang::FunctionDecl *chosen = nullptr;
    const clang::Expr *call = nullptr;
};

// Without references, and without qualifiers at any level.
clang::QualType bare_type(const clang::ASTContext &context, clang::QualType source);

#endif
