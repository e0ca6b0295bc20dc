// Recognises the fields of std::vector, in either standard library, and of Eigen's matrices.
#include "../shim.hpp"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringSwitch.h>

using namespace clang;

namespace
{

// DenseStorage<Scalar, Size, Rows, Columns, Options>, where a negative number is a variable.
ContainerPart part_of_matrix(const FieldDecl *field, const ClassTemplateSpecializationDecl *storage)
{
    if (field->getType()->isIntegerType())
        return {CONTAINER_EXTENT, 1};
    int factor = 1;
    for (const TemplateArgument &extent : storage->getTemplateArgs().asArray().slice(2, 2))
        factor *=
            extent.getAsIntegral().isNegative() ? 1 : static_cast<int>(extent.getAsIntegral().getExtValue());
    return {field->getType()->isPointerType() ? CONTAINER_START : CONTAINER_NONE, factor};
}

} // namespace

ContainerPart container_part(const FieldDecl *field)
{
    const RecordDecl *owner = field->getParent();
    const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(owner);
    if (instance && instance->getSpecializedTemplate()->getQualifiedNameAsString() == "Eigen::DenseStorage")
        return part_of_matrix(field, instance);
    const bool is_vector = owner->getName() == "_Vector_impl_data" ||
                           (owner->getName() == "vector" && owner->isInStdNamespace());
    if (!is_vector || !field->getType()->isPointerType())
        return {};
    return {llvm::StringSwitch<ContainerRole>(field->getName())
                .Cases("_M_start", "__begin_", CONTAINER_START)
                .Cases("_M_finish", "__end_", CONTAINER_END)
                .Default(CONTAINER_LIMIT),
            1};
}
