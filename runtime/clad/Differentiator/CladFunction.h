// What a request gives: a derivative, and the object that it runs on.
#ifndef ADJOIN_CLAD_CLADFUNCTION_H
#define ADJOIN_CLAD_CLADFUNCTION_H

#pragma GCC system_header

#include "Answers.h"
#include "Slots.h"

// The generated code's parameters are only laid out like those that it is called with.
#ifdef __clang__
#define ADJOIN_CALLS_BY_LAYOUT __attribute__((no_sanitize("function", "cfi-icall")))
#else
#define ADJOIN_CALLS_BY_LAYOUT
#endif

namespace clad
{

// `Object` is void unless the original, R(P...), is a method.
template <detail::Kind K, class Object, class R, class... P> class CladFunction
{
    using Class = typename std::remove_cv<Object>::type;
    using Result = typename std::conditional<K == detail::Tangent, R, void>::type;
    template <std::size_t> using Address = void *;

    static constexpr bool is_method = !std::is_void<Object>::value;
    static constexpr bool has_object_slot = is_method && (K == detail::Gradient || K == detail::Estimate);
    // The caller gives no adjoint for a lambda without captures.
    static constexpr bool skips_object_slot =
        has_object_slot && std::is_empty<Class>::value && std::is_convertible<Class, R (*)(P...)>::value;
    static constexpr bool takes_object_adjoint = has_object_slot && !skips_object_slot;
    static constexpr std::size_t slot_count = K == detail::Tangent ? 0
                                              : K == detail::Hessian
                                                  ? 1
                                                  : has_object_slot + sizeof...(P) + (K == detail::Estimate);

    template <std::size_t... I>
    static
        typename std::conditional<is_method, Result (*)(Object *, P..., Address<I>...),
                                  Result (*)(P..., Address<I>...)>::type pointer_type(detail::Indices<I...>);

  public:
    using Pointer = decltype(pointer_type(detail::Count<slot_count>()));

    CladFunction(const detail::Answer *answer, Object *object)
        : code(reinterpret_cast<Pointer>(answer->code)), text(answer->text), kept(object)
    {
    }

    template <class... A> Result execute(P... arguments, A &&...further) const
    {
        if (is_method && !kept)
            detail::fail("this derivative of a method has no object: pass one first, or call setObject");
        return run(detail::Count<sizeof...(A)>(), kept, static_cast<P &&>(arguments)..., further...);
    }

    template <
        class O, class... A,
        class = typename std::enable_if<std::is_base_of<Class, typename std::decay<O>::type>::value>::type>
    Result execute(O &&object, P... arguments, A &&...further) const
    {
        return run(detail::Count<sizeof...(A)>(), __builtin_addressof(object),
                   static_cast<P &&>(arguments)..., further...);
    }

    template <class... A> Result operator()(A &&...arguments) const
    {
        return execute(static_cast<A &&>(arguments)...);
    }

    Pointer getFunctionPtr() const
    {
        return code;
    }

    const char *getCode() const
    {
        return text;
    }

    void dump() const
    {
        printf("The code is: \n%s\n", text);
    }

    void setObject(Object *object)
    {
        kept = object;
    }

    template <class O, class = typename std::enable_if<std::is_class<O>::value>::type>
    void setObject(O &object)
    {
        kept = __builtin_addressof(object);
    }

    void clearObject()
    {
        kept = nullptr;
    }

  private:
    template <class... A> static constexpr bool are_fitting()
    {
        return K == detail::Hessian
                   ? sizeof...(A) == 1 &&
                         detail::Fits<detail::Types<R>, detail::Types<detail::Core<A>...>>::value
                   : sizeof...(A) + skips_object_slot <= slot_count &&
                         detail::Fits<
                             detail::Types<
                                 typename std::conditional<takes_object_adjoint, Class, void>::type,
                                 detail::Core<P>...,
                                 typename std::conditional<K == detail::Estimate, double, void>::type>,
                             detail::Types<detail::Core<A>...>>::value;
    }

    // Whether only the total of an estimate, which comes last, is not an address.
    template <class... A, std::size_t... I> static constexpr bool has_right_total(detail::Indices<I...>)
    {
        return std::is_same<detail::Types<typename std::is_same<A, double>::type...>,
                            detail::Types<std::integral_constant<
                                bool, K == detail::Estimate && I + 1 == sizeof...(I)>...>>::value &&
               (K != detail::Estimate || sizeof...(I) > 0);
    }

    template <class... A> static void clear(std::true_type, A &...partials)
    {
        const int each[] = {0, (detail::clear_partials(partials), 0)...};
        (void)each;
    }

    template <class... A> static void clear(std::false_type, A &...)
    {
    }

    template <std::size_t... I, class... A>
    Result run(detail::Indices<I...>, Object *object, P &&...arguments, A &...further) const
    {
        static_assert(are_fitting<A...>() && has_right_total<A...>(detail::Indices<I...>()),
                      "the arguments after the original's do not fit: each adjoint or matrix has its "
                      "parameter's type, a Hessian has the result's, and an estimate ends with a double");
        clear(std::integral_constant<bool, K == detail::Partials>(), further...);
        void *slots[slot_count + 1] = {};
        const void *const each[] = {
            nullptr, slots[std::is_same<A, double>::value ? slot_count - 1 : I + skips_object_slot] =
                         detail::Slot<typename std::conditional<I == 0 && takes_object_adjoint, Class *,
                                                                void>::type>::of(further)...};
        (void)each;
        return call(detail::Count<slot_count>(), slots, object, static_cast<P &&>(arguments)...);
    }

    template <std::size_t... I, class O>
    ADJOIN_CALLS_BY_LAYOUT typename std::enable_if<!std::is_void<O>::value, Result>::type
    call(detail::Indices<I...>, void *const *slots, O *object, P &&...arguments) const
    {
        return code(object, static_cast<P &&>(arguments)..., slots[I]...);
    }

    template <std::size_t... I>
    ADJOIN_CALLS_BY_LAYOUT Result call(detail::Indices<I...>, void *const *slots, void *,
                                       P &&...arguments) const
    {
        return code(static_cast<P &&>(arguments)..., slots[I]...);
    }

    Pointer code;
    const char *text;
    Object *kept;
};

namespace detail
{

template <Kind K, class R, class... P> CladFunction<K, void, R, P...> derivative_of(R (*)(P...));
template <Kind K, class C, class R, class... P> CladFunction<K, C, R, P...> derivative_of(R (C::*)(P...));
template <Kind K, class C, class R, class... P> CladFunction<K, C, R, P...> derivative_of(R (C::*)(P...) &);
template <Kind K, class C, class R, class... P>
CladFunction<K, const C, R, P...> derivative_of(R (C::*)(P...) const);
template <Kind K, class C, class R, class... P>
CladFunction<K, const C, R, P...> derivative_of(R (C::*)(P...) const &);

// A function, or a pointer to one or to a method.
template <class F, class Target = typename std::remove_pointer<F>::type, bool = std::is_class<Target>::value>
struct Callable {
    static typename std::decay<F>::type pointer(F &function)
    {
        return function;
    }

    static std::nullptr_t object(F &)
    {
        return nullptr;
    }
};

// A functor or a lambda, or a pointer to one.
template <class F, class Functor> struct Callable<F, Functor, true> {
    template <class T, class = decltype(&T::operator())> static std::true_type has_one_operator(int);
    template <class T> static std::false_type has_one_operator(...);
    static_assert(decltype(has_one_operator<Functor>(0))::value,
                  "a functor must have exactly one public call operator, which is no template; a lambda must "
                  "not have `auto` parameters");

    static decltype(&Functor::operator()) pointer(F &)
    {
        return &Functor::operator();
    }

    static Functor *object(Functor &functor)
    {
        return __builtin_addressof(functor);
    }

    static Functor *object(Functor *functor)
    {
        return functor;
    }
};

template <Kind K, class F>
using Derivative = decltype(derivative_of<K>(Callable<F>::pointer(std::declval<F &>())));

} // namespace detail
} // namespace clad

#endif
