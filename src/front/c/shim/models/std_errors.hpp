// The exceptions of checked access, which the library throws out of sight of a head's own handlers.
#if defined _GLIBCXX_STDEXCEPT && defined __cpp_exceptions && !defined ADJOIN_MODELS_STD_ERRORS_HPP
#define ADJOIN_MODELS_STD_ERRORS_HPP

namespace adjoin_models
{

template <class Letter> [[noreturn]] void std_throw_out_of_range_fmt(const Letter * /*format*/)
{
    throw typename std::enable_if<sizeof(Letter), std::out_of_range>::type("an index is out of range");
}

template <class Letter> [[noreturn]] void std_throw_out_of_range(const Letter *message)
{
    throw std::out_of_range(message);
}

} // namespace adjoin_models

#endif
