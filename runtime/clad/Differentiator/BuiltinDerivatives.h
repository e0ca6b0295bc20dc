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

template <class T> struct NonDifferentiable;

template <class Value, class Tangent> struct ValueAndPushforward {
    Value value;
    Tangent pushforward;

    template <class V, class T> operator ValueAndPushforward<V, T>() const
    {
        return {static_cast<V>(value), static_cast<T>(pushforward)};
    }
};

template <class Value, class Adjoint> struct ValueAndAdjoint {
    Value value;
    Adjoint adjoint;
};

// Tells the rules for one class's constructors from another's.
template <class T> struct Tag {
};
template <class T> using ConstructorPushforwardTag = Tag<T>;
template <class T> using ConstructorReverseForwTag = Tag<T>;

namespace custom_derivatives
{
namespace class_functions
{
}
} // namespace custom_derivatives

} // namespace clad

#endif
