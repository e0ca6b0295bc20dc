// How an adapter (ir/given_rules.h) takes apart the pair that a user's rule returns.
#if __cplusplus >= 201103L && !defined ADJOIN_MODELS_RULES_HPP
#define ADJOIN_MODELS_RULES_HPP

namespace adjoin_models
{
struct InPlace {
};
} // namespace adjoin_models

// The source need not have included <new>.
__attribute__((always_inline)) inline void *operator new(__SIZE_TYPE__, void *place, adjoin_models::InPlace)
{
    return place;
}

namespace adjoin_models
{

template <class To, class From> void assign_reals(To &to, const From &from, long)
{
    to = from;
}

// A container has its shape already, and must keep its memory.
template <class To, class From>
auto assign_reals(To &to, const From &from, int) -> decltype(void(to.data()), void(to.size()))
{
    for (long i = 0; i < static_cast<long>(from.size()); i++)
        assign_reals(to.data()[i], from.data()[i], 0);
}

template <class T, class Pair> auto deliver_value(T *value, Pair &&pair) -> decltype(void(T(pair.value)))
{
    ::new (value, InPlace()) T(static_cast<Pair &&>(pair).value);
}

template <class T, class Pair>
auto deliver_pair(T *value, T *tangent, Pair &&pair)
    -> decltype(void(T(pair.value)), void(T(pair.pushforward)))
{
    deliver_value(value, static_cast<Pair &&>(pair));
    assign_reals(*tangent, pair.pushforward, 0);
}

template <class T, class Pair>
auto deliver_address(T **address, Pair &&pair) -> decltype(void(*address = &pair.value))
{
    *address = &pair.value;
}

} // namespace adjoin_models

#endif
