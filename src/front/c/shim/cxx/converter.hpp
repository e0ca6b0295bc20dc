// Spells C++ out in the plain tree, as a compiler for the Itanium ABI would.
//
// A class is a record with its real layout, and a reference is a pointer. A method takes its object first. An
// object that can't be passed in registers is passed as the address of a copy, and returned through an
// address that comes before all other parameters:
//
//     Vector w = m.times(v);      Model_times(&w, &m, &v);  at exit: vector_destructor(&w);
//
// Nodes for places may be shared, so each place that these functions take must be free of effects.
#ifndef ADJOIN_FRONT_C_SHIM_CXX_CONVERTER_HPP
#define ADJOIN_FRONT_C_SHIM_CXX_CONVERTER_HPP

#include "../converter.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Sema/Sema.h>

#include <llvm/Support/SaveAndRestore.h>

#include <map>

// "std_vector_operator_subscript", or without `has_namespaces`, "vector_operator_subscript".
std::string flat_name(const clang::NamedDecl *source, bool has_namespaces);
// The last part of that.
std::string stem_of(const clang::NamedDecl *source);
// The expression that this one is another name for, as a default argument is; null if there is none.
const clang::Expr *alias_in(const clang::Expr *source);

// Whether it is or holds a real, or points to one at any distance.
bool leads_to_reals(clang::QualType source);

class CxxConverter : public Converter
{
  public:
    CxxConverter(clang::Sema &semantics, const AstSource &read, Output &into);
    void convert_cxx_unit();

  private:
    using Node = const AstNode *;
    using Visit = llvm::function_ref<Node(Node)>;
    using Class = const clang::CXXRecordDecl *;

    // A base, a member or the table pointer that is a field of the record.
    struct Piece {
        long offset, size;
        const clang::Decl *source; // null for the table pointer
        AstDecl *field;
    };
    struct Layout {
        std::vector<Piece> pieces;
        AstDecl *tail = nullptr; // the padding at its end, where a derived class keeps members
        bool is_plain = true;    // its fields are its members, as in C
    };
    // The function being converted.
    struct Frame {
        const clang::FunctionDecl *function = nullptr;
        Node object = nullptr;      // the place of a method's
        Node self = nullptr;        // that of `*this`, which differs in a lambda or a member's initialiser
        Node result = nullptr;      // the place of one that is returned through an address
        Node first_table = nullptr; // see virtual_bases.cpp
        llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> captures;
    };
    struct Model {
        const clang::Expr *call = nullptr;
        std::vector<const clang::OpaqueValueExpr *> arguments;
    };

    // builders.cpp
    AstPosition position_of(const clang::Stmt *source);
    AstNode *make(AstKind kind, const AstType *result, const Children &children = {});
    Node unreadable(llvm::StringRef what);
    const AstType *pointer_to(const AstType *target);
    const AstType *type_of_function(const AstType *result, const std::vector<const AstType *> &parameters);
    Node number(clang::QualType source, long long value);
    Node size_of(clang::QualType source);
    Node variable(const AstDecl *source);
    Node load(Node place);
    Node address(Node place);
    Node dereference(Node pointer);
    Node element(Node array, Node index);
    Node field_of(Node record, const AstDecl *field);
    Node convert(const AstType *to, Node value);
    Node moved(Node pointer, Node bytes, const AstType *target);
    Node operate(Op op, Node left, Node right);
    Node assign(Node place, Node value);
    Node sequence(const Children &effects, Node last = nullptr);
    Node when(Node condition, Node effect);
    Node guarded(Node effect, Node undoing);
    Node evaluate(Node effect);
    Node function_pointer(const AstDecl *function);
    Node invoke(const AstDecl *function, Children arguments);
    AstDecl *local(llvm::StringRef name, const AstType *held);
    Node let(llvm::StringRef name, Node value, Visit use);
    Node repeat(Node count, Visit trip);
    AstDecl *synthesise(const std::string &name, const AstType *result,
                        const std::vector<const AstDecl *> &parameters);
    AstDecl *external(const std::string &label, const std::string &name, const AstType *held);
    const AstDecl *c_routine(const char *name, clang::QualType result,
                             llvm::ArrayRef<clang::QualType> parameters);

    // names.cpp
    const char *name_of(const clang::NamedDecl *source) override;
    bool is_library(const clang::Decl *source) const override;
    bool is_in_header(const clang::Decl *source) const;
    std::string label_of(const clang::NamedDecl *source);
    std::string qualified_name(const clang::NamedDecl *source);
    clang::PrintingPolicy spelling_policy() const;

    // layout.cpp
    AstType unqualified_type(const clang::Type *source) override;
    const AstType *type_of_callee(const clang::FunctionProtoType *source, clang::QualType object);
    const AstType *type_of_method_pointer(const clang::MemberPointerType *source);
    static bool is_in_memory(clang::QualType source);
    static bool is_empty(clang::QualType source);
    void fill_record(AstDecl &result, const clang::RecordDecl *source) override;
    std::vector<Piece> pieces_of(Class source);
    void add_field(AstDecl &record, AstDecl *field);
    AstDecl *add_padding(AstDecl &record, const char *name, long first, long limit);
    void open_tail(Class source, long offset);
    const Layout &layout_of(Class source);
    long size_in_bytes(clang::QualType source) const;
    Node at_offset(Node object, Class owner, long offset, clang::QualType held);
    Node base_of(Node object, Class derived, Class base);
    Node member_of(Node object, const clang::FieldDecl *field);
    Node table_pointer(Node object, Class owner);
    Node upcast(Node object, const clang::CastExpr *source);
    Node downcast(Node object, const clang::CastExpr *source);

    // objects.cpp
    Node initialise(Node place, clang::QualType held, const clang::Expr *source);
    Node initialise_object(Node place, clang::QualType held, const clang::Expr *source);
    Node initialise_from_list(Node place, clang::QualType held, llvm::ArrayRef<clang::Expr *> items,
                              const clang::Expr *filler, const clang::FieldDecl *chosen);
    Node initialise_closure(Node place, const clang::LambdaExpr *source);
    Node initialise_ordering(Node place, clang::QualType held, const clang::BinaryOperator *source);
    Node construct(Node place, clang::QualType held, const clang::CXXConstructExpr *source);
    Node zero(Node place, clang::QualType held);
    Node copy(Node to, Node from, clang::QualType held);
    Node destroy(Node place, clang::QualType held);
    Node each_element(Node array, clang::QualType held, Visit visit);
    AstNode *temporary(const clang::Expr *source);
    bool is_plain_initialiser(const clang::Expr *source);
    Node plain_initialiser(const clang::Expr *source);

    // heap.cpp
    Node standard_block(Node bytes, Node alignment);
    Node allocate(const clang::FunctionDecl *allocator, Children arguments);
    Node release(const clang::FunctionDecl *deallocator, Node block, clang::QualType held);
    long cookie_size(clang::QualType held) const;
    Node new_expression(const clang::CXXNewExpr *source);
    Node initialise_array(Node first, Node count, const clang::CXXNewExpr *source);
    Node delete_expression(const clang::CXXDeleteExpr *source);
    Node delete_object(Node pointer, clang::QualType held, const clang::FunctionDecl *deallocator);

    // calls.cpp
    Node argument(const clang::Expr *source, clang::QualType parameter);
    void add_arguments(Children &arguments, const clang::FunctionProtoType *callee,
                       llvm::ArrayRef<const clang::Expr *> given);
    Node finish_call(Node callee, Children arguments, clang::QualType returned, Node result);
    Node call_into(Node result, const clang::CallExpr *source);
    Node method_call(Node result, const clang::CallExpr *source, const clang::CXXMethodDecl *method);
    Node call_through_member(Node result, const clang::CallExpr *source, const clang::BinaryOperator *callee);
    Node builtin_call(const clang::CallExpr *source, const clang::FunctionDecl *callee);
    Node forwarded(const clang::ParmVarDecl *parameter);

    // functions.cpp
    void fill_function(AstDecl &result, const clang::FunctionDecl *source) override;
    void fill_parameters(AstDecl &result, const clang::FunctionDecl *source);
    bool has_readable_body(const clang::FunctionDecl *source);
    const AstNode *function_body(const clang::FunctionDecl *source) override;
    void enter(const clang::FunctionDecl *source);
    Node destroy_base(Class owner, clang::QualType held, bool is_virtual);
    Node constructor_body(const clang::CXXConstructorDecl *source);
    std::pair<Node, clang::QualType> initialised_part(const clang::CXXCtorInitializer *source, Class owner);
    Node destructor_body(const clang::CXXDestructorDecl *source);
    Node invoker_body(const clang::CXXMethodDecl *source);
    Node give_back(const clang::Expr *value);

    // rules.cpp
    class Adapter;
    std::vector<clang::DeclContext *> rule_scopes(const clang::FunctionDecl *source) const;
    std::unique_ptr<Adapter> fit_rule(const clang::FunctionDecl *source, GivenKind kind,
                                      clang::DeclContext *scope);
    void find_rule(AstRule &rule, const clang::FunctionDecl *source, GivenKind kind,
                   clang::DeclContext *scope);
    const AstRule *rules_of(const clang::FunctionDecl *source);
    AstDecl *forwarder(const AstDecl *callee, const char *ending);
    const AstDecl *library_function(const clang::FunctionDecl *source);
    // Null if the source has no such thing in namespace clad.
    template <class Kind> Kind *clad_member(const char *name) const
    {
        const auto *clad = context.getTranslationUnitDecl()
                               ->lookup(&context.Idents.get("clad"))
                               .find_first<clang::NamespaceDecl>();
        return clad ? clad->lookup(&context.Idents.get(name)).template find_first<Kind>() : nullptr;
    }

    // marks.cpp
    bool is_marked_class(Class record) const;
    bool is_marked(const clang::ValueDecl *source) const;
    bool is_marked(const clang::Expr *source) const;
    Node held_constant(Node value);
    Node hold_constant(Node place, clang::QualType held);
    Node constant_copy(const clang::Expr *source);
    const AstDecl *marked_method(const clang::CXXMethodDecl *source, const AstDecl *callee);

    // models.cpp
    clang::Expr *resolve_call(clang::DeclContext *scope, llvm::StringRef name,
                              llvm::MutableArrayRef<clang::Expr *> arguments, clang::SourceLocation location);
    void instantiate_pending();
    const Model &model_of(const clang::FunctionDecl *source);
    clang::QualType content_of_buffer(Class source);
    Node model_body(const clang::FunctionDecl *source, const Model &model);

    // variables.cpp
    void fill_variable(AstDecl &result, const clang::VarDecl *source) override;
    void fill_global(AstDecl &result, const clang::VarDecl *source);
    const AstNode *static_initialiser(const clang::VarDecl *source) override;
    Node constant_value(const clang::APValue &value, clang::QualType held);
    Node constant_record(const clang::APValue &value, Class source);
    Node constant_address(const clang::APValue &value, clang::QualType held);
    static bool is_zero_constant(Node value);
    Node constant_initialiser(const clang::VarDecl *source);
    Node initialise_once(const clang::VarDecl *source);
    Node declare(const clang::VarDecl *source);
    Node referent(Node place, clang::QualType declared);
    Node named_place(const clang::ValueDecl *source);

    // expressions.cpp
    const AstNode *expression_by_class(const clang::Expr *source) override;
    Node cxx_expression(const clang::Expr *source);
    Node object_value(const clang::Expr *source);
    Node folded(const clang::Expr *source);
    Node reference(const clang::DeclRefExpr *source);
    Node member_access(const clang::MemberExpr *source);
    Node cxx_conversion(const clang::CastExpr *source);
    Node class_conversion(const clang::CastExpr *source);
    Node loaded(const clang::Expr *source);
    Node choice(const clang::ConditionalOperator *source);
    Node cxx_binary(const clang::BinaryOperator *source);
    Node member_pointer(const clang::ValueDecl *source, clang::QualType pointer);
    Node is_set(Node pointer);
    Node around(const clang::Expr *source, Visit wrap);
    std::optional<bool> known_truth(const clang::Expr *condition) const;

    // statements.cpp
    const AstNode *statement_by_class(const clang::Stmt *source) override;
    Node cxx_statement(const clang::Stmt *source);
    const AstNode *declarations(const clang::DeclStmt *source) override;
    Node scoped(Children setup, Node rest);
    Node if_statement(const clang::IfStmt *source);
    Node loop_with_variable(const clang::DeclStmt *declared, const clang::Expr *condition,
                            const clang::Stmt *body);

    // exceptions.cpp
    std::string type_label(clang::QualType source);
    Node type_information(clang::QualType source);
    Node throw_expression(const clang::CXXThrowExpr *source);
    Node library_try(const clang::CXXTryStmt *source);
    Node try_statement(const clang::CXXTryStmt *source);
    Node handler(const clang::CXXCatchStmt *source);

    // virtual.cpp
    using Chain = std::vector<std::pair<Class, long>>; // an object's class and bases, with their offsets
    void each_base(Chain &chain, llvm::function_ref<void(const Chain &)> visit);
    bool has_linkable_table(Class source) const;
    std::optional<long> offset_of_base(Class whole, Class base);
    Node table_address(const Chain &chain);
    Node virtual_base_of(Node object, Class derived, Class base);
    Node set_tables(Node object, Class owner, bool are_marked);
    Node converted_object(Node pointer, Class from, Class to);
    AstDecl *dispatcher(const std::string &label, const std::string &name, const AstType *signature,
                        Class owner, int self);
    std::string conversion_label(Class from, Class to);
    const AstDecl *virtual_function(const clang::CXXMethodDecl *source);
    const AstDecl *virtual_deleter(const clang::CXXDestructorDecl *source);
    Node dynamic_conversion(const clang::CXXDynamicCastExpr *source);
    void add_overrider(const std::string &label, const Chain &chain, const AstDecl *function, long offset);
    const AstDecl *with_result_of(const clang::CXXMethodDecl *overridden, const clang::CXXMethodDecl *own);
    Chain overriding_classes(const Chain &chain, const clang::CXXMethodDecl *method);
    void add_overriders(const Chain &chain);
    void add_conversions(const Chain &chain);

    // virtual_bases.cpp
    Node marked_table(const Chain &chain);
    bool follows_virtual_bases(Class source);
    bool serves_for_part(const clang::CXXMethodDecl *source);
    Node note_role(Class owner);
    Node if_whole(Node effect, Node otherwise = nullptr);
    Node act_on_base(Class owner, bool is_virtual, Node effect);
    Node take_over_tables(Class owner);

    // unit.cpp
    void add_root(const clang::FunctionDecl *source);
    void find_dynamic_classes();
    void visit_dynamic_class(Class source, void (CxxConverter::*visit)(const Chain &));
    void add_roots(const clang::DeclContext *scope);
    bool is_head(const clang::FunctionDecl *source) const;

    clang::Sema &sema;
    const AstSource &input;
    std::unique_ptr<clang::MangleContext> mangler;
    clang::NamespaceDecl *models = nullptr;

    const clang::FunctionDecl *main_function = nullptr;
    bool has_hidden_state = false; // a static local, which the output must copy

    Frame frame;
    AstPosition here = {};                           // of the nodes that have no source of their own
    llvm::DenseMap<const clang::Expr *, Node> bound; // what each opaque value stands for
    Node array_index = nullptr;                      // of the array that is being copied
    std::map<const clang::Decl *, Layout> layouts;
    std::map<const clang::Decl *, Model> modelled;
    std::map<const clang::Decl *, const AstRule *> ruled;
    llvm::DenseMap<const void *, AstDecl *> forwarders; // by the function or type that each is for
    llvm::DenseMap<const AstType *, const AstType *> pointers;
    llvm::StringMap<AstDecl *> externals; // and other things that have no declaration, by label
    llvm::SetVector<Class> dynamic_classes;
    llvm::SetVector<std::pair<Class, Class>> dynamic_conversions;
};

#endif
