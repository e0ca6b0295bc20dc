// A stack, for users' own derivatives. Generated code keeps its records elsewhere.
#ifndef ADJOIN_CLAD_TAPE_H
#define ADJOIN_CLAD_TAPE_H

#pragma GCC system_header

#include "Array.h"

namespace clad
{

template <class Type> class tape
{
  public:
    template <class... Arg> void emplace_back(Arg &&...arguments)
    {
        Type added(static_cast<Arg &&>(arguments)...);
        if (count == room.size()) {
            array<Type> larger(2 * count + 16);
            for (std::size_t i = 0; i < count; i++)
                larger.ptr()[i] = std::move(room.ptr()[i]);
            room = std::move(larger);
        }
        room.ptr()[count++] = std::move(added);
    }

    void pop_back()
    {
        room.ptr()[--count] = Type();
    }

    Type &back()
    {
        return room.ptr()[count - 1];
    }

    Type &operator[](std::size_t index)
    {
        return room.ptr()[index];
    }

    std::size_t size() const
    {
        return count;
    }

    Type *begin()
    {
        return room.ptr();
    }

    Type *end()
    {
        return room.ptr() + count;
    }

  private:
    array<Type> room;
    std::size_t count = 0;
};

template <class Type, class... Arg> Type push(tape<Type> &to, Arg &&...arguments)
{
    to.emplace_back(static_cast<Arg &&>(arguments)...);
    return to.back();
}

template <class Type> Type pop(tape<Type> &from)
{
    Type last = std::move(from.back());
    from.pop_back();
    return last;
}

template <class Type> Type &back(tape<Type> &of)
{
    return of.back();
}

} // namespace clad

#endif
