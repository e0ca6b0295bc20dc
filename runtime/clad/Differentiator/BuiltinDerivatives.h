// What users' own derivatives and marks are written with. The rules for the library are in adjoin itself.
#ifndef ADJOIN_CLAD_BUILTINDERIVATIVES_H
#define ADJOIN_CLAD_BUILTINDERIVATIVES_H

#pragma GCC system_header

// adjoin reads every source with Clang, so no other compiler need see a mark.
#ifdef __clang__
#define CLAD_NONDIFFERENTIABLE __attribute__((annotate("non_differentiable")))
#else
#define CLAD_NONDIFFERENTIABLE
#endif

#define CLAD_NONDIFFERENTIABLE_TYPE(...)                                                                     \
    namespace clad                                                                                           \
    {                                                                                                        \
    template <> struct NonDifferentiable<__VA_ARGS__> {                                                      \
    };                                                                                                       \
    }

namespace clad
{

template <class Type> struct NonDifferentiable;

template <class Value, class Tangent> struct ValueAndPushforward {
    Value value;
    Tangent pushforward;

    template <class NewValue, class Type> operator ValueAndPushforward<NewValue, Type>() const
    {
        return {static_cast<NewValue>(value), static_cast<Type>(pushforward)};
    }
};

template <class Value, class Adjoint> struct ValueAndAdjoint {
    Value value;
    Adjoint adjoint;
};

// Tells the rules for one class's constructors from another's.
template <class Type> struct Tag {
};
template <class Type> using ConstructorPushforwardTag = Tag<Type>;
template <class Type> using ConstructorReverseForwTag = Tag<Type>;

namespace custom_derivatives
{
namespace class_functions
{
}
} // namespace custom_derivatives

} // namespace clad

#endif
