// What a request gives: a derivative, and the object that it runs on.
#ifndef ADJOIN_CLAD_CLADFUNCTION_H
#define ADJOIN_CLAD_CLADFUNCTION_H

#pragma GCC system_header

#include "Answers.h"
#include "Slots.h"

#include <adjoin.h>

// The generated code's parameters are only laid out like those that it is called with.
#ifdef __clang__
#define ADJOIN_CALLS_BY_LAYOUT __attribute__((no_sanitize("function", "cfi-icall")))
#else
#define ADJOIN_CALLS_BY_LAYOUT
#endif

namespace clad
{

// `Object` is void unless the original, Return(Param...), is a method.
template <detail::Kind Which, class Object, class Return, class... Param> class CladFunction
{
    using Class = typename std::remove_cv<Object>::type;
    using Result = typename std::conditional<Which == detail::Tangent, Return, void>::type;
    template <std::size_t> using Address = void *;

    static constexpr bool is_method = !std::is_void<Object>::value;
    static constexpr bool has_object_slot =
        is_method && (Which == detail::Gradient || Which == detail::Estimate);
    // The caller gives no adjoint for a lambda without captures.
    static constexpr bool skips_object_slot = has_object_slot && std::is_empty<Class>::value &&
                                              std::is_convertible<Class, Return (*)(Param...)>::value;
    static constexpr bool takes_object_adjoint = has_object_slot && !skips_object_slot;
    static constexpr std::size_t slot_count =
        Which == detail::Tangent   ? 0
        : Which == detail::Hessian ? 1
                                   : has_object_slot + sizeof...(Param) + (Which == detail::Estimate);

    template <std::size_t... Index>
    static typename std::conditional<is_method, Result (*)(Object *, Param..., Address<Index>...),
                                     Result (*)(Param..., Address<Index>...)>::type
        pointer_type(detail::Indices<Index...>);

  public:
    using Pointer = decltype(pointer_type(detail::Count<slot_count>()));

    CladFunction(const detail::Answer *answer, Object *object)
        : code(reinterpret_cast<Pointer>(answer->code)), text(answer->text), kept(object)
    {
    }

    template <class... Arg> Result execute(Param... arguments, Arg &&...further) const
    {
        if (is_method && !kept)
            detail::fail("this derivative of a method has no object: pass one first, or call setObject");
        return run(detail::Count<sizeof...(Arg)>(), kept, static_cast<Param &&>(arguments)..., further...);
    }

    template <class Instance, class... Arg,
              class = typename std::enable_if<
                  std::is_base_of<Class, typename std::decay<Instance>::type>::value>::type>
    Result execute(Instance &&object, Param... arguments, Arg &&...further) const
    {
        return run(detail::Count<sizeof...(Arg)>(), __builtin_addressof(object),
                   static_cast<Param &&>(arguments)..., further...);
    }

    template <class... Arg> Result operator()(Arg &&...arguments) const
    {
        return execute(static_cast<Arg &&>(arguments)...);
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

    template <class Instance, class = typename std::enable_if<std::is_class<Instance>::value>::type>
    void setObject(Instance &object)
    {
        kept = __builtin_addressof(object);
    }

    void clearObject()
    {
        kept = nullptr;
    }

  private:
    template <class... Arg> static constexpr bool are_fitting()
    {
        return Which == detail::Hessian
                   ? sizeof...(Arg) == 1 &&
                         detail::Fits<detail::Types<Return>, detail::Types<detail::Core<Arg>...>>::value
                   : sizeof...(Arg) + skips_object_slot <= slot_count &&
                         detail::Fits<
                             detail::Types<
                                 typename std::conditional<takes_object_adjoint, Class, void>::type,
                                 detail::Core<Param>...,
                                 typename std::conditional<Which == detail::Estimate, double, void>::type>,
                             detail::Types<detail::Core<Arg>...>>::value;
    }

    // Whether only the total of an estimate, which comes last, is not an address.
    template <class... Arg, std::size_t... Index>
    static constexpr bool has_right_total(detail::Indices<Index...>)
    {
        return std::is_same<
                   detail::Types<typename std::is_same<Arg, double>::type...>,
                   detail::Types<std::integral_constant<
                       bool, Which == detail::Estimate && Index + 1 == sizeof...(Index)>...>>::value &&
               (Which != detail::Estimate || sizeof...(Index) > 0);
    }

    template <class... Arg> static void clear(std::true_type, Arg &...partials)
    {
        const int each[] = {0, (detail::clear_partials(partials), 0)...};
        (void)each;
    }

    template <class... Arg> static void clear(std::false_type, Arg &...)
    {
    }

    template <std::size_t... Index, class... Arg>
    Result run(detail::Indices<Index...>, Object *object, Param &&...arguments, Arg &...further) const
    {
        static_assert(are_fitting<Arg...>() && has_right_total<Arg...>(detail::Indices<Index...>()),
                      "the arguments after the original's do not fit: each adjoint or matrix has its "
                      "parameter's type, a Hessian has the result's, and an estimate ends with a double");
        clear(std::integral_constant<bool, Which == detail::Partials>(), further...);
        void *slots[slot_count + 1] = {};
        const void *const each[] = {
            nullptr, slots[std::is_same<Arg, double>::value ? slot_count - 1 : Index + skips_object_slot] =
                         detail::Slot<typename std::conditional<Index == 0 && takes_object_adjoint, Class *,
                                                                void>::type>::of(further)...};
        (void)each;
        return ::adjoin_guarded([&]() -> Result {
            return this->call(detail::Count<slot_count>(), slots, object,
                              static_cast<Param &&>(arguments)...);
        });
    }

    template <std::size_t... Index, class Instance>
    ADJOIN_CALLS_BY_LAYOUT typename std::enable_if<!std::is_void<Instance>::value, Result>::type
    call(detail::Indices<Index...>, void *const *slots, Instance *object, Param &&...arguments) const
    {
        return code(object, static_cast<Param &&>(arguments)..., slots[Index]...);
    }

    template <std::size_t... Index>
    ADJOIN_CALLS_BY_LAYOUT Result call(detail::Indices<Index...>, void *const *slots, void *,
                                       Param &&...arguments) const
    {
        return code(static_cast<Param &&>(arguments)..., slots[Index]...);
    }

    Pointer code;
    const char *text;
    Object *kept;
};

namespace detail
{

template <Kind Which, class Return, class... Param>
CladFunction<Which, void, Return, Param...> derivative_of(Return (*)(Param...));
template <Kind Which, class Owner, class Return, class... Param>
CladFunction<Which, Owner, Return, Param...> derivative_of(Return (Owner::*)(Param...));
template <Kind Which, class Owner, class Return, class... Param>
CladFunction<Which, Owner, Return, Param...> derivative_of(Return (Owner::*)(Param...) &);
template <Kind Which, class Owner, class Return, class... Param>
CladFunction<Which, const Owner, Return, Param...> derivative_of(Return (Owner::*)(Param...) const);
template <Kind Which, class Owner, class Return, class... Param>
CladFunction<Which, const Owner, Return, Param...> derivative_of(Return (Owner::*)(Param...) const &);

// A function, or a pointer to one or to a method.
template <class Fn, class Target = typename std::remove_pointer<Fn>::type,
          bool = std::is_class<Target>::value>
struct Callable {
    static typename std::decay<Fn>::type pointer(Fn &function)
    {
        return function;
    }

    static std::nullptr_t object(Fn &)
    {
        return nullptr;
    }
};

// A functor or a lambda, or a pointer to one.
template <class Fn, class Functor> struct Callable<Fn, Functor, true> {
    template <class Type, class = decltype(&Type::operator())> static std::true_type has_one_operator(int);
    template <class Type> static std::false_type has_one_operator(...);
    static_assert(decltype(has_one_operator<Functor>(0))::value,
                  "a functor must have exactly one public call operator, which is no template; a lambda must "
                  "not have `auto` parameters");

    static decltype(&Functor::operator()) pointer(Fn &)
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

template <Kind Which, class Fn>
using Derivative = decltype(derivative_of<Which>(Callable<Fn>::pointer(std::declval<Fn &>())));

} // namespace detail
} // namespace clad

#endif
