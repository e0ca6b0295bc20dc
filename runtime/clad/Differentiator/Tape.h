// A stack, for users' own derivatives. Generated code keeps its records elsewhere.
#ifndef ADJOIN_CLAD_TAPE_H
#define ADJOIN_CLAD_TAPE_H

#pragma GCC system_header

#include "Array.h"

namespace clad
{

template <class T> class tape
{
  public:
    template <class... A> void emplace_back(A &&...arguments)
    {
        T added(static_cast<A &&>(arguments)...);
        if (count == room.size()) {
            array<T> larger(2 * count + 16);
            for (std::size_t i = 0; i < count; i++)
                larger.ptr()[i] = std::move(room.ptr()[i]);
            room = std::move(larger);
        }
        room.ptr()[count++] = std::move(added);
    }

    void pop_back()
    {
        room.ptr()[--count] = T();
    }

    T &back()
    {
        return room.ptr()[count - 1];
    }

    T &operator[](std::size_t index)
    {
        return room.ptr()[index];
    }

    std::size_t size() const
    {
        return count;
    }

    T *begin()
    {
        return room.ptr();
    }

    T *end()
    {
        return room.ptr() + count;
    }

  private:
    array<T> room;
    std::size_t count = 0;
};

template <class T, class... A> T push(tape<T> &to, A &&...arguments)
{
    to.emplace_back(static_cast<A &&>(arguments)...);
    return to.back();
}

template <class T> T pop(tape<T> &from)
{
    T last = std::move(from.back());
    from.pop_back();
    return last;
}

template <class T> T &back(tape<T> &of)
{
    return of.back();
}

} // namespace clad

#endif
