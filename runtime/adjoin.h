/* The runtime of code that adjoin generates. docs/runtime.md describes it.
 *
 * A user calls only the first few routines. The rest is for generated code. All state belongs to the calling
 * thread, and goes when that thread ends. Running out of memory ends the program with a message.
 */
#ifndef ADJOIN_H
#define ADJOIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives back the memory that the calling thread keeps warm between calls, its recordings and its patterns.
 * Memory in use stays. */
void adjoin_release(void);
/* The bytes that the calling thread holds, in use or warm. */
size_t adjoin_held(void);
/* Bounds what an adjoint stores, on any thread, in place of ADJOIN_MEMORY. 0 brings the default back. */
void adjoin_set_memory(size_t bytes);
/* Of the calling thread's last adjoint with a time loop: the most that it stored, in bytes, and how many
 * trips it ran again. */
size_t adjoin_peak(void);
size_t adjoin_recomputed(void);

/* ---- Scratch files ----
 *
 * Between adjoin_files_begin and adjoin_files_end, each real that a head writes to a file gets a slot in an
 * array of the generated code's. A transfer starts with adjoin_file_stream or adjoin_file_unit, and then goes
 * through its data in order. */

enum {
    ADJOIN_FILE_READ,
    ADJOIN_FILE_WRITE,
    ADJOIN_FILE_REWIND,
    ADJOIN_FILE_BACKSPACE,
    ADJOIN_FILE_END,
    ADJOIN_FILE_OPEN,
    ADJOIN_FILE_CLOSE
};

void adjoin_files_begin(void);
void adjoin_files_end(void);
/* After this many bytes have been read from or written to a FILE. */
void adjoin_file_stream(const void *handle, size_t bytes);
/* Before a Fortran statement, but after an OPEN. `place` is its record or position. The rest is from INQUIRE:
 * `modes` has the second letters of ACCESS= and POSITION=. */
void adjoin_file_unit(int number, int action, int64_t place, const char *name, int length, const char *modes,
                      int64_t size);
/* Passes over data that needs no slot. `bytes` is negative if it is not known. */
void adjoin_file_skip(ptrdiff_t reals, ptrdiff_t bytes);
/* The slot of the next real. adjoin_file_find gives -1 for one that the head did not write. */
ptrdiff_t adjoin_file_put(double value, size_t size);
ptrdiff_t adjoin_file_find(double value, size_t size);
/* The length that the array must now grow to; 0 if it has room. */
size_t adjoin_file_growth(void);

#if defined(__cplusplus) && __cplusplus < 201103L
}
#else

#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wc99-extensions"
#endif
#endif

#ifdef __GNUC__
#define ADJOIN_RARELY(condition) __builtin_expect(!!(condition), 0)
#define ADJOIN_COLD __attribute__((__cold__))
/* GCC's test of a thread-local's address for null misfires once the linker has relaxed the instruction. */
#define ADJOIN_TAKES_THREAD_LOCAL __attribute__((__no_sanitize__("null", "alignment")))
#define ADJOIN_FRESH_MEMORY __attribute__((__returns_nonnull__, __assume_aligned__(16)))
#else
#define ADJOIN_RARELY(condition) (condition)
#define ADJOIN_COLD
#define ADJOIN_TAKES_THREAD_LOCAL
#define ADJOIN_FRESH_MEMORY
#endif

/* Only the first argument's address is used, so gcc must not warn that what it points to is unset. */
#if defined(__GNUC__) && __GNUC__ >= 11
#define ADJOIN_ADDRESS_ONLY __attribute__((__access__(__none__, 1)))
#else
#define ADJOIN_ADDRESS_ONLY
#endif

#ifdef __cplusplus
#define ADJOIN_NO_RETURN [[noreturn]]
/* At each use of a thread_local, C++ would look for a constructor. */
#define ADJOIN_PER_THREAD __thread
#else
#define ADJOIN_NO_RETURN _Noreturn
#define ADJOIN_PER_THREAD _Thread_local
#endif

#ifdef _MSC_VER
#define ADJOIN_THREAD_LOCAL __declspec(thread)
#elif defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__) && defined(__ELF__) &&                 \
    (defined(__PIE__) || !defined(__PIC__))
/* In the default model for a program, gcc may spill the offset with an instruction that the linker refuses.
 */
#define ADJOIN_THREAD_LOCAL __attribute__((__tls_model__("local-exec"))) ADJOIN_PER_THREAD
#else
#define ADJOIN_THREAD_LOCAL ADJOIN_PER_THREAD
#endif

#if !defined(__STDC_NO_COMPLEX__) && !defined(_MSC_VER)
#define ADJOIN_HAS_COMPLEX 1
#endif

ADJOIN_NO_RETURN ADJOIN_COLD void adjoin_fail(const char *message);

/* State
 *
 * It is in the header so that the common case of each operation can be inlined. */

/* The unit of the scalar stack. Every scalar travels as this one type, which the compiler knows to alias
 * neither the program's reals nor the pointers below, so both can stay in registers across a push. */
typedef unsigned long long adjoin_word;

enum {
    ADJOIN_ALIGNMENT = 16,
    ADJOIN_LARGE_BLOCK = 512, /* blocks from this size start on a cache line */
    ADJOIN_SPAN_BYTES = 1 << 14,
};

/* The uppermost of a stack of chunks: in use from `base` to `top`, free from there to `limit`. The lowest
 * chunk is not left when it empties, so its `base` is NULL. */
struct adjoin_region {
    char *top, *limit, *base;
};

/* Which bytes of ADJOIN_SPAN_BYTES consecutive addresses have been seen. */
struct adjoin_span {
    uintptr_t last; /* its last address; 0 in an empty slot */
    uint64_t *bits; /* one for each byte; NULL if all have been seen */
};

/* A hash table of 2^(64 - shift) slots. */
struct adjoin_seen {
    struct adjoin_span *slots;
    int shift;
    int is_from_malloc; /* rather than from the workspace */
    size_t count;
};

struct adjoin_state {
    /* Arrays have a stack of their own, so that scalars need no padding and fill each chunk exactly. */
    struct adjoin_region scalars, arrays, workspace;
    struct adjoin_seen seen;
    struct adjoin_care *care; /* NULL unless a checkpoint is pending or a trip is being replayed */
    int is_replaying;
};

extern ADJOIN_THREAD_LOCAL struct adjoin_state adjoin_thread;

/* Moves to a chunk with room for `bytes`, or back to the chunk before; returns the new top. */
ADJOIN_COLD char *adjoin_advance(struct adjoin_region *region, size_t bytes);
ADJOIN_COLD char *adjoin_retreat(struct adjoin_region *region);

/* Zero counts as one, so that every block has an address of its own. */
static inline size_t adjoin_padded(size_t bytes)
{
    return (bytes + (bytes == 0) + ADJOIN_ALIGNMENT - 1) & ~(size_t)(ADJOIN_ALIGNMENT - 1);
}

ADJOIN_TAKES_THREAD_LOCAL static inline void *adjoin_take(struct adjoin_region *region, size_t bytes)
{
    char *top = region->top;
    if (ADJOIN_RARELY(bytes > (uintptr_t)region->limit - (uintptr_t)top))
        top = adjoin_advance(region, bytes);
    region->top = top + bytes;
    return top;
}

ADJOIN_TAKES_THREAD_LOCAL static inline void *adjoin_give_back(struct adjoin_region *region, size_t bytes)
{
    char *block = region->top - bytes;
    region->top = ADJOIN_RARELY(block == region->base) ? adjoin_retreat(region) : block;
    return block;
}

/* The stack */

static inline void adjoin_push_word(adjoin_word word)
{
    char *top = adjoin_thread.scalars.top;
    if (ADJOIN_RARELY(top == adjoin_thread.scalars.limit))
        top = adjoin_advance(&adjoin_thread.scalars, sizeof word);
    *(adjoin_word *)(void *)top = word;
    adjoin_thread.scalars.top = top + sizeof word;
}

static inline adjoin_word adjoin_pop_word(void)
{
    return *(adjoin_word *)adjoin_give_back(&adjoin_thread.scalars, sizeof(adjoin_word));
}

typedef void (*adjoin_function)(void);

/* What is saved may be a pointer that has just been freed. */
#if defined(__GNUC__) && __GNUC__ >= 12
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuse-after-free"
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

/* Defines adjoin_push_NAME, which takes a `Given`, and adjoin_pop_NAME, which returns it as a `Type`. */
#define ADJOIN_DEFINE_STACK(NAME, Given, Type)                                                               \
    union adjoin_bits_##NAME {                                                                               \
        adjoin_word words[(sizeof(Type) + sizeof(adjoin_word) - 1) / sizeof(adjoin_word)];                   \
        Given given;                                                                                         \
        Type value;                                                                                          \
    };                                                                                                       \
    static inline void adjoin_push_##NAME(Given value)                                                       \
    {                                                                                                        \
        union adjoin_bits_##NAME bits = {{0}};                                                               \
        bits.given = value;                                                                                  \
        for (size_t i = 0; i < sizeof bits.words / sizeof(adjoin_word); i++)                                 \
            adjoin_push_word(bits.words[i]);                                                                 \
    }                                                                                                        \
    static inline Type adjoin_pop_##NAME(void)                                                               \
    {                                                                                                        \
        union adjoin_bits_##NAME bits;                                                                       \
        for (size_t i = sizeof bits.words / sizeof(adjoin_word); i > 0; i--)                                 \
            bits.words[i - 1] = adjoin_pop_word();                                                           \
        return bits.value;                                                                                   \
    }

ADJOIN_DEFINE_STACK(float, float, float)
ADJOIN_DEFINE_STACK(double, double, double)
ADJOIN_DEFINE_STACK(long_double, long double, long double)
ADJOIN_DEFINE_STACK(integer, long long, long long)
ADJOIN_DEFINE_STACK(pointer, const volatile void *, void *)
ADJOIN_DEFINE_STACK(function, adjoin_function, adjoin_function)
#ifdef ADJOIN_HAS_COMPLEX
ADJOIN_DEFINE_STACK(complex_float, float _Complex, float _Complex)
ADJOIN_DEFINE_STACK(complex_double, double _Complex, double _Complex)
ADJOIN_DEFINE_STACK(complex_long_double, long double _Complex, long double _Complex)
#endif

#if defined(__GNUC__) && __GNUC__ >= 12
#pragma GCC diagnostic pop
#endif

ADJOIN_TAKES_THREAD_LOCAL static inline void *adjoin_reserve_in(struct adjoin_region *region, size_t count,
                                                                size_t size)
{
    if (ADJOIN_RARELY(size != 0 && count > PTRDIFF_MAX / size))
        adjoin_fail("an array to be saved has a size that is negative or overflows");
#if defined(__clang__) && defined(__GNUC__) && !defined(ADJOIN_CARRIED)
    /* The room may have held another type, and Clang would let the new stores pass the old loads. */
    __asm__ __volatile__("" ::: "memory");
#endif
    return adjoin_take(region, adjoin_padded(count * size));
}

/* Reserves contiguous room, aligned for any scalar. */
static inline void *adjoin_push_array(size_t count, size_t size)
{
    return adjoin_reserve_in(&adjoin_thread.arrays, count, size);
}

/* Releases that room and returns its address. The contents last until the next push. */
static inline void *adjoin_pop_array(size_t count, size_t size)
{
    return adjoin_give_back(&adjoin_thread.arrays, adjoin_padded(count * size));
}

/* The same as adjoin_push_array, with the room zeroed. */
void *adjoin_push_zeros(size_t count, size_t size);

/* Saves a block of memory, and puts it back. */
void adjoin_push_bytes(void *start, size_t bytes);
void adjoin_pop_bytes(void *start, size_t bytes);
/* The same for `count` runs of `length` elements, whose starts are `stride` elements apart. They are packed,
 * as by adjoin_push_array(count, length * size). A negative count or length means none. */
void adjoin_push_runs(const void *start, size_t size, ptrdiff_t length, ptrdiff_t count, ptrdiff_t stride);
void adjoin_pop_runs(void *start, size_t size, ptrdiff_t length, ptrdiff_t count, ptrdiff_t stride);
/* The same among the scalars, for a value that has no type in C. */
void adjoin_push_words(void *start, size_t bytes);
void adjoin_pop_words(void *start, size_t bytes);

/* Shelves: the stacks of a derivative that has been differentiated again
 *
 * adjoin_stow reserves a block, and adjoin_unstow gives the last one that is still on its shelf. The first
 * shelves are the stacks above. An adjoint needs those for itself, and so uses later ones, whose blocks start
 * as zeros and last until adjoin_leave. */

enum { ADJOIN_SHELF_INTEGERS, ADJOIN_SHELF_SCALARS, ADJOIN_SHELF_ARRAYS, ADJOIN_SHELVES };

void *adjoin_stow_lasting(int shelf, size_t count, size_t size);
void *adjoin_unstow_lasting(int shelf);

static inline void *adjoin_stow(int shelf, size_t count, size_t size)
{
    if (shelf >= ADJOIN_SHELVES)
        return adjoin_stow_lasting(shelf, count, size);
    return adjoin_reserve_in(shelf == ADJOIN_SHELF_ARRAYS ? &adjoin_thread.arrays : &adjoin_thread.scalars,
                             count, size);
}

static inline void *adjoin_unstow(int shelf, size_t count, size_t size)
{
    if (shelf >= ADJOIN_SHELVES)
        return adjoin_unstow_lasting(shelf);
    return adjoin_give_back(shelf == ADJOIN_SHELF_ARRAYS ? &adjoin_thread.arrays : &adjoin_thread.scalars,
                            adjoin_padded(count * size));
}

/* The workspace
 *
 * adjoin_enter and adjoin_leave bracket a top routine, and nest. Whatever is allocated, deferred or seen in
 * between lasts until that leave. */

void adjoin_enter(void);
void adjoin_leave(void);

ADJOIN_FRESH_MEMORY void *adjoin_alloc_large(size_t bytes);
ADJOIN_FRESH_MEMORY void *adjoin_alloc_zeroed(size_t bytes);

static inline void *adjoin_alloc(size_t bytes)
{
    if (bytes >= ADJOIN_LARGE_BLOCK || ADJOIN_RARELY(adjoin_thread.care))
        return adjoin_alloc_large(bytes);
    return adjoin_take(&adjoin_thread.workspace, adjoin_padded(bytes));
}

/* For debugging: each block comes from malloc, full of NaNs, where a memory checker can watch its ends. */
void *adjoin_alloc_checked(size_t bytes, int is_zeroed);
#ifdef ADJOIN_CHECK_WORKSPACE
#define adjoin_alloc(bytes) adjoin_alloc_checked(bytes, 0)
#define adjoin_alloc_zeroed(bytes) adjoin_alloc_checked(bytes, 1)
#endif

/* Frees a block from malloc, at the leave. */
void adjoin_free_later(void *block);
/* The same for a block that something else has to release. */
void adjoin_call_later(void (*release)(void *), void *block);
/* The usable size of a block from malloc; 0 for NULL. */
ADJOIN_ADDRESS_ONLY size_t adjoin_block_size(const void *block);

/* calloc, but never NULL. */
void *adjoin_zeros(size_t count, size_t size);
/* The zeroed shadow of a block that has just been allocated, for `free`; NULL if the block is. */
ADJOIN_ADDRESS_ONLY void *adjoin_calloc(const void *block, size_t bytes);
/* The shadow of a block that has just been reallocated: its old one, which may be NULL, if that is large
 * enough, or else a new one as above. The caller moves the contents. */
ADJOIN_ADDRESS_ONLY void *adjoin_regrow(const void *block, void *shadow, size_t bytes);
/* The shadow for a global pointer to a workspace: the one that it has, if the caller or the derivative code
 * gave it one, or else a place in memory that is reserved for this, with room for any extent. */
ADJOIN_ADDRESS_ONLY void *adjoin_mirror(const void *pointer, void *shadow);
/* The same for a block from malloc that may be reallocated: a shadow that is too small is replaced. */
ADJOIN_ADDRESS_ONLY void *adjoin_fit(const void *block, void *shadow);
/* Those two for a shadow that is `stride` times as large as its primal. */
ADJOIN_ADDRESS_ONLY void *adjoin_mirror_rows(const void *pointer, void *shadow, size_t stride);
ADJOIN_ADDRESS_ONLY void *adjoin_fit_rows(const void *block, void *shadow, size_t stride);

/* First touch, for derivative arrays of unknown extent that arrive holding rubbish */

void adjoin_touch_range(void *start, size_t bytes);
/* Counts the range as seen. */
ADJOIN_ADDRESS_ONLY void adjoin_mark(const void *start, size_t bytes);
/* The same, and tells whether any of it was not. */
ADJOIN_ADDRESS_ONLY int adjoin_is_new(const void *start, size_t bytes);

/* Notes where one of the caller's derivative arrays starts, and whether it holds rubbish. An address is taken
 * to be in the array that starts nearest below it. */
ADJOIN_ADDRESS_ONLY void adjoin_note_start(const void *start, int is_unset);
ADJOIN_ADDRESS_ONLY int adjoin_is_unset(const void *address);

/* Where the search for a span starts. The factor is 2^64 over the golden ratio. */
ADJOIN_TAKES_THREAD_LOCAL static inline size_t adjoin_home_slot(const struct adjoin_seen *seen,
                                                                uintptr_t address)
{
    return (size_t)(address / ADJOIN_SPAN_BYTES * UINT64_C(0x9E3779B97F4A7C15) >> seen->shift);
}

/* Zeroes the bytes of the range that have not been seen since adjoin_enter, and counts them as seen. */
static inline void adjoin_touch(void *start, size_t bytes)
{
#ifdef __GNUC__
    uintptr_t address = (uintptr_t)start;
    const struct adjoin_span *span =
        &adjoin_thread.seen.slots[adjoin_home_slot(&adjoin_thread.seen, address)];
    if (bytes < 64 && address % 64 + bytes <= 64 && span->last == (address | (ADJOIN_SPAN_BYTES - 1))) {
        if (!span->bits)
            return;
        uint64_t *word = &span->bits[address % ADJOIN_SPAN_BYTES / 64];
        uint64_t mask = ((UINT64_C(1) << bytes) - 1) << address % 64;
        if ((*word & mask) == mask)
            return;
        if ((*word & mask) == 0) {
            *word |= mask;
            __builtin_memset(start, 0, bytes);
            return;
        }
    }
#endif
    adjoin_touch_range(start, bytes);
}

/* Checkpoints
 *
 * The runtime decides which trips of a time loop keep their records. It drops those of the others, and has
 * them replayed from a checkpoint when the backward sweep gets there:
 *
 *     steps = adjoin_steps(...);                      steps = adjoin_steps_back();
 *     for (...) {                                     for (...) {
 *         if (adjoin_is_due(steps)) {                     if (adjoin_rolls_back(steps)) {
 *             adjoin_carry(); push registers;                 pop registers;
 *             adjoin_plan(steps);                             the forward loop, until adjoin_plan gives 0
 *         }                                               }
 *         trip;                                           adjoint of the trip;
 *     }                                               }
 *     adjoin_steps_end(steps);                        adjoin_steps_done(steps);
 */

enum {
    ADJOIN_AS_NEEDED,
    ADJOIN_ALWAYS,          /* no records pile up, even if they would fit */
    ADJOIN_FIXED_POINT,     /* only the last trips are reversed */
    ADJOIN_IS_REPEATED = 4, /* the loop may run many times in one adjoint */
    ADJOIN_IS_FOLLOWED = 8, /* by another that needs a share of the budget */
};

struct adjoin_countdown {
    ptrdiff_t trip, due; /* the next trip to run, and the next before which the runtime wants a word */
    ptrdiff_t back, gap; /* the trips still to reverse, and how many are left when records run out */
};

/* `trips` is negative if it is not known. `checkpoints` is the most to keep, or 0 for any number. */
void *adjoin_steps(const char *where, int how, ptrdiff_t trips, ptrdiff_t checkpoints);
void adjoin_carry(void);
int adjoin_plan(void *steps);
void adjoin_steps_end(void *steps);
void *adjoin_steps_back(void);
int adjoin_roll_back(void *steps);
void adjoin_steps_done(void *steps);
/* The first comes between the head's sweeps. The second ends the backward one, and puts back the results
 * that replays have overwritten. */
void adjoin_turn(void);
void adjoin_deliver(void);

static inline int adjoin_is_due(void *handle)
{
    struct adjoin_countdown *steps = (struct adjoin_countdown *)handle;
    return (int)ADJOIN_RARELY(steps->trip++ >= steps->due);
}

static inline int adjoin_rolls_back(void *handle)
{
    struct adjoin_countdown *steps = (struct adjoin_countdown *)handle;
    return ADJOIN_RARELY(steps) && steps->back-- == steps->gap && adjoin_roll_back(steps);
}

/* While this holds, the forward sweep makes the calls below. */
static inline int adjoin_is_careful(void)
{
    return adjoin_thread.care != NULL;
}

static inline int adjoin_is_replaying(void)
{
    return adjoin_thread.is_replaying;
}

/* What a range of the program's memory is about to undergo. */
enum {
    ADJOIN_IS_RESULT = 1, /* the head's caller must see what the forward sweep leaves in it */
    ADJOIN_IS_SAVED = 2,  /* rolling back must restore it */
    ADJOIN_IS_INPUT = 4,  /* it is read, and a call that no replay makes may have written it */
    ADJOIN_IS_OWNER = 8,  /* an ALLOCATABLE, which must end as the forward sweep leaves it */
    /* Adjoints that are to start from zero, unless this is a replay. adjoin_deliver adds back what they held.
     */
    ADJOIN_IS_ADJOINT = 16,
    ADJOIN_IS_UNKNOWN = 32, /* adjoints that tell whether that of a fixed point has converged */
    ADJOIN_SIZE_UNIT = 64,  /* times the size of one of those is added */
};

void adjoin_guard(const void *start, int how, size_t bytes);
/* The same for `count` ranges that are evenly spaced, and for the runs of adjoin_push_runs. */
void adjoin_guard_each(const void *first, const void *last, int how, ptrdiff_t count, size_t bytes);
void adjoin_guard_runs(const void *start, int how, ptrdiff_t length, ptrdiff_t count, ptrdiff_t stride,
                       size_t size);
/* Memory that has just come into being: rolling back must leave it alone, and a recording preserve it. */
ADJOIN_ADDRESS_ONLY void adjoin_fresh(const void *start, size_t bytes);

/* Follows a call that no replay makes. Keeps what it has written, or in a replay writes that again. */
void adjoin_journal(void *start, size_t bytes);
/* Follows such a call too, if it may have written what is guarded as input. */
void adjoin_inputs_change(void);

/* A block keeps its address in a replay for as long as anything refers to it. If this gives 0, what was
 * pushed for the block is on the stack again. Else the caller allocates, calls adjoin_carry, pushes and
 * reports. */
int adjoin_must_allocate(int how);
ADJOIN_ADDRESS_ONLY void adjoin_allocated(const void *block, size_t bytes);
/* Whether the caller must now defer the block's release, as no earlier run of the trip has. */
ADJOIN_ADDRESS_ONLY int adjoin_must_release(const void *block, size_t bytes);
/* Empties an ALLOCATABLE without releasing its block. */
void adjoin_disown(void *owner);
/* realloc, by those rules. */
void *adjoin_reallocate(void *block, int how, size_t bytes);

/* The backward sweep of a fixed-point loop repeats while this gives a trip, rather than -1. A limit of 0 is
 * not used. */
ptrdiff_t adjoin_iterate(void *steps, double reduction, double residual);
/* An adjoint of ADJOIN_IS_UNKNOWN's kind that has no address. */
void adjoin_add_unknown(double adjoint);

/* Under -profile: what has been stored since the last such call belongs to this source line. */
void adjoin_charge(const char *where);

/* Recordings: the two sweeps of a head as routines of their own, of which the second may be repeated
 *
 *     adjoin_record("f_fwd");                 adjoin_sweep("f_fwd");
 *     adjoin_match(x, "x");                   adjoin_match(x, "x");
 *     forward sweep                           backward sweep
 *     adjoin_recorded(...);                   adjoin_swept();
 *
 * Every backward sweep finds the stacks and the workspace as the forward sweep left them, and what it touched
 * zero. */

enum { ADJOIN_PUSHES_SCALARS = 1, ADJOIN_PUSHES_ARRAYS = 2 };

void adjoin_record(const char *name);
/* `overwritten` says what the backward sweep does that destroys what it has popped. */
void adjoin_recorded(int overwritten);
void adjoin_sweep(const char *name);
void adjoin_swept(void);
/* Ends the program unless an argument is the same in both. */
ADJOIN_ADDRESS_ONLY void adjoin_match(const void *argument, const char *name);
/* Has other memory put back like the workspace. It does nothing outside a recording's forward sweep. */
ADJOIN_ADDRESS_ONLY void adjoin_preserve(const void *start, size_t bytes);

/* Exceptions: see adjoin_guarded */

/* The number of guarded calls that are under way. Whatever a derivative begins is stamped with it. */
extern ADJOIN_THREAD_LOCAL int adjoin_depth;
/* Abandons all that the innermost has begun, and puts the two stacks back as they were given. */
ADJOIN_COLD void adjoin_unwind(const struct adjoin_region *scalars, const struct adjoin_region *arrays);

/* Jacobians
 *
 *     plan = adjoin_matrix(...);
 *     while (adjoin_next_pass(plan)) {
 *         adjoin_seed, for each run of the shadows of one list;
 *         a derivative in `width` directions;
 *         adjoin_collect, likewise for the other list;
 *     }
 */

/* Of a matrix, and of a run. To either is added ADJOIN_BYTES_UNIT times the size of a real. */
enum { ADJOIN_IS_REVERSE = 1, ADJOIN_IS_SPARSE = 2, ADJOIN_IS_FOR_FORTRAN = 4, ADJOIN_BYTES_UNIT = 8 };
enum { ADJOIN_IS_COMPLEX = 1, ADJOIN_MUST_BE_CLEARED = 2 /* once it is collected */ };

/* The plan is in the workspace. A sparse matrix keeps its pattern under its name. */
void *adjoin_matrix(const char *name, int how, ptrdiff_t rows, ptrdiff_t columns, int width, void *values);
/* For a sparse one: like adjoin_alloc, for a shadow that only adjoin_seed writes. It may keep its seeds from
 * call to call. */
void *adjoin_alloc_seeds(void *handle, size_t bytes);
/* Has every pass find these elements as they are now. */
void adjoin_remember(void *handle, const void *start, ptrdiff_t count, size_t size);
int adjoin_next_pass(void *handle);
/* Whether the head has run before, for the matrix that this thread is making. */
int adjoin_is_repeating(void);
/* Where it has not, this comes before each store to memory that could not be remembered. */
void adjoin_keep_old(const void *start, size_t bytes);
void adjoin_seed(void *handle, void *shadow, int kind, ptrdiff_t count, int directions, int stride);
void adjoin_collect(void *handle, void *shadow, int kind, ptrdiff_t count, int directions, int stride);
/* Delivers a sparse one: its starts, and if there is room its columns and values. The indices are int. */
void adjoin_give_rows(void *handle, int capacity, void *starts, void *columns);

/* Hessians
 *
 * The plan of a Jacobian, whose derivative is of one dependent's gradient: adjoin_next_pass
 * says which, counting from 1. With a `vector`, which may be NULL, the values are its products. */

void *adjoin_hessian(const char *name, int how, ptrdiff_t dependents, ptrdiff_t unknowns, int width,
                     void *values, const void *vector);
/* For a product, and for the diagonal alone, these take the places of adjoin_seed and adjoin_collect. */
void adjoin_seed_vector(void *handle, void *shadow, int kind, ptrdiff_t count, int directions, int stride);
void adjoin_collect_diagonal(void *handle, void *shadow, int kind, ptrdiff_t count, int directions,
                             int stride);

/* Estimates of error
 *
 * A plan in reverse, of width 1, whose values are a double for each row. A thread makes one at a time. */

enum { ADJOIN_ERROR_ROUNDING = 1, ADJOIN_ERROR_SINGLE, ADJOIN_ERROR_INPUT, ADJOIN_ERROR_OWN };
typedef double adjoin_error_model(double adjoint, double value, const char *name);

void adjoin_estimate(void *handle, int model, double delta, adjoin_error_model *own);
/* Comes before the passes, for each run of the independents. */
void adjoin_note_inputs(const char *name, const void *start, int kind, ptrdiff_t count);
/* Adds the term of one real, which has so many bytes, to this pass's row. */
void adjoin_add_error(const char *where, const char *name, double adjoint, double value, int bytes);
/* Takes the place of adjoin_collect. */
void adjoin_collect_errors(void *handle, void *shadow, int kind, ptrdiff_t count, int directions, int stride);
void adjoin_end_estimate(void);

/* What answers Clad's requests */

/* An estimate with no plan, whose terms are added to a double. Without `own`, the model is single. */
void adjoin_begin_total(void *total, adjoin_error_model *own);
void adjoin_end_total(void);
/* The terms of an array parameter, up to the furthest element that is reached. The last comes in the backward
 * sweep, and its `adjoint` may be NULL. */
ADJOIN_ADDRESS_ONLY ptrdiff_t adjoin_watch_array(const void *start, const char *name, size_t size);
void adjoin_reach(ptrdiff_t watch, const void *element);
void adjoin_add_errors(ptrdiff_t watch, const void *adjoint);

/* Scratch is zero from `from` up to `to`, and holds anything elsewhere. The others are all zero, and seeds
 * are written only within that range. */
enum { ADJOIN_LOAN_SCRATCH, ADJOIN_LOAN_SEEDS, ADJOIN_LOAN_ZEROS };
/* A shadow of any extent. Those of one borrower lie as their primals do, `stride` times as far apart. The
 * range is in bytes of the primal. */
ADJOIN_ADDRESS_ONLY void *adjoin_lend(const void *primal, int borrower, int use, ptrdiff_t from, ptrdiff_t to,
                                      size_t stride);
/* A routine calls this before it borrows, and again when it is done. */
void adjoin_settle_loans(void);

/* These take a clad::matrix, whose entries have `size` bytes. */
ptrdiff_t adjoin_rows_of(const void *matrix, const char *name);
void adjoin_give_matrix(void *matrix, size_t size, ptrdiff_t columns, const void *values, size_t value_size);
/* For an array that is only read: its diagonal starts in column `first`, unless that is negative. */
void adjoin_give_identity(void *matrix, size_t size, ptrdiff_t columns, ptrdiff_t first);

/* The harness of -check. These are in a library of their own, which has a main program.
 *
 *     make each argument, with adjoin_check_size, adjoin_check_array and adjoin_check_value;
 *     adjoin_check_list, for each real of the two lists;
 *     adjoin_check_begin(how);
 *     for (;;) {
 *         task = adjoin_check_next();
 *         take the inputs and seeds;  adjoin_check_start;  the call;  adjoin_check_stop;  give the results;
 *     }
 */

/* The first three are tasks. `how` has the modes that there are, and the rest. */
enum {
    ADJOIN_CHECK_ORIGINAL = 0,
    ADJOIN_CHECK_TANGENT = 1,
    ADJOIN_CHECK_ADJOINT = 2,
    ADJOIN_CHECK_SINGLE = 4,
    ADJOIN_CHECK_FORTRAN = 8,
    ADJOIN_CHECK_PROBES = 16
};
/* The kinds of value. The last is added if a set-up routine gets it. */
enum { ADJOIN_CHECK_REAL, ADJOIN_CHECK_INTEGER, ADJOIN_CHECK_SIZE, ADJOIN_CHECK_MAY_CHANGE = 4 };

void adjoin_check_harness(void);
void adjoin_check_size(const char *name, double count, size_t size);
void *adjoin_check_array(const char *name, ptrdiff_t count, size_t size);
/* The next of a variable. `setting` numbers the -set that gives it, or is -1. */
double adjoin_check_value(const char *name, int setting, int kind);
void adjoin_check_list(const char *name, int is_output, double value);
/* Returns once for each run, in a new process, which adjoin_check_next ends. */
void adjoin_check_begin(int how);
int adjoin_check_next(void);
double adjoin_check_input(void);
double adjoin_check_seed(void);
void adjoin_check_start(void);
void adjoin_check_stop(void);
void adjoin_check_output(double value);
void adjoin_check_derivative(double value);
/* With probes: the number of calls to stop after, and how far the run has got. */
int adjoin_check_limit(void);
void adjoin_check_reached(int calls, int site);

/* Parallel loops
 *
 * Generated code cuts a loop's trips into parts, and its own OpenMP directives run them. The thread that
 * forks also notes the accesses, asks for the colours and joins. Whatever the parts record is in its
 * workspace. */

#if defined(_OPENMP) && defined(__cplusplus)
}
#include <omp.h>
extern "C" {
#elif defined(_OPENMP)
int omp_get_max_threads(void);
int omp_get_num_threads(void);
#endif

/* What the parts do with the stacks, and with sums. */
enum {
    ADJOIN_RECORDS = 1,      /* what they push and allocate outlasts them */
    ADJOIN_GIVES_TAPE = 2,   /* the join pushes that, for a fork that takes it */
    ADJOIN_TAKES_TAPE = 4,   /* each pops what the same part of the forward loop pushed */
    ADJOIN_ALSO_PUSHES = 8,  /* between those pops */
    ADJOIN_IS_REVERSED = 16, /* if they must run in order, the last comes first */
    ADJOIN_DEFERS = 32,      /* they call adjoin_add */
};

/* `site` tells the loop from others, so that it can be given the room that it needed before. */
void *adjoin_fork(int site, int how, int threads, int parts_each, ptrdiff_t trips);
void adjoin_join(void *handle);
int adjoin_parts(void *handle);
/* The number of trips before a part. */
ptrdiff_t adjoin_part_start(void *handle, int part);
/* The number of parts that have a colour, and the start of one of them, which returns its number. */
int adjoin_turns(void *handle, int colour);
int adjoin_begin_part(void *handle, int colour, int turn);
void adjoin_end_part(void *handle, int part);

/* What the trips do to the elements of an access. */
enum {
    ADJOIN_ADDS, /* in any order */
    ADJOIN_READS,
    ADJOIN_SETS,
    ADJOIN_OWNS,        /* reads or sets what no other trip touches */
    ADJOIN_SUMS_FLOATS, /* adds, in a block of the part's own */
    ADJOIN_SUMS_DOUBLES,
};

/* Notes that trip i reaches element `start + step * i`, and returns the number of the note. */
int adjoin_note(void *handle, int kind, const void *base, ptrdiff_t start, ptrdiff_t step, size_t size);
/* Adds to the last note that the trip also reaches `count - 1` further multiples of `slope` from there. */
void adjoin_note_span(void *handle, ptrdiff_t slope, ptrdiff_t count);
/* After the notes. Parts of one colour may run together. */
int adjoin_colours(void *handle);

/* Where a part adds to the elements of a note that sums, and which element is the first there. */
void *adjoin_block(void *handle, int part, int note);
ptrdiff_t adjoin_block_start(void *handle, int note);
/* Does one part's share of adding the blocks, and what adjoin_add has gathered, to where they belong. */
void adjoin_merge(void *handle, int merger);

enum { ADJOIN_PAGE_BYTES = 1 << 12, ADJOIN_SIZE_SHIFT = 4 };

/* A part's sums for a page of addresses. The key is the first address, and the size of a number, shifted. */
struct adjoin_page {
    uintptr_t key;
    char *sums;
};

/* A hash table of 2^(64 - shift) slots. There are none while sums may go straight to their places. */
struct adjoin_pages {
    struct adjoin_page *slots;
    int shift;
    size_t count;
};

extern ADJOIN_THREAD_LOCAL struct adjoin_pages adjoin_pages;

char *adjoin_find_page(uintptr_t key);

static inline size_t adjoin_page_slot(uintptr_t key)
{
    return (size_t)(key / ADJOIN_PAGE_BYTES * UINT64_C(0x9E3779B97F4A7C15) >> adjoin_pages.shift);
}

/* Where the calling thread may add to the number at an address. */
static inline void *adjoin_share(void *address, size_t size)
{
    if (!adjoin_pages.slots)
        return address;
    uintptr_t within = (uintptr_t)address & (ADJOIN_PAGE_BYTES - size);
    uintptr_t key = ((uintptr_t)address - within) | size << ADJOIN_SIZE_SHIFT;
    const struct adjoin_page *page = &adjoin_pages.slots[adjoin_page_slot(key)];
    return (ADJOIN_RARELY(page->key != key) ? adjoin_find_page(key) : page->sums) + within;
}

/* `*sum += amount`, put off until the merge if other parts are running. */
#if defined(_OPENMP) && defined(__cplusplus)
#define adjoin_add(sum, amount) (*(__typeof__(sum))adjoin_share(sum, sizeof *(sum)) += (amount))
#elif defined(_OPENMP)
#define adjoin_add(sum, amount)                                                                              \
    (*_Generic(*(sum),                                                                                       \
         float: (float *)adjoin_share(sum, sizeof(float)),                                                   \
         default: (double *)adjoin_share(sum, sizeof(double))) += (amount))
#else
#define adjoin_add(sum, amount) (*(sum) += (amount))
#endif

/* Messages
 *
 * These go with the calls of adjoin_mpi_send and its kin, as mpi/messages.h shows. */

void adjoin_mpi_begin(void);
/* Waits until all derivatives have been sent. */
void adjoin_mpi_flush(void);
/* `width` is negated where each part of a complex number has a row of its own. */
void adjoin_mpi_tangent(const void *sent, void *received, int directions, int width);
void adjoin_mpi_forward(void *received);
void adjoin_mpi_backward(void *sent, void *received, int directions, int width);
void adjoin_mpi_restore(void *buffer);
/* How many runs of numbers with this size the latest call sends (0) or receives (1); then where the next
 * starts and ends. */
ptrdiff_t adjoin_mpi_runs(int direction, int unit);
ptrdiff_t adjoin_mpi_next_run(void);
ptrdiff_t adjoin_mpi_run_end(void);

/* Checks and sorting */

/* Whether the two ranges have no byte in common. */
static inline int adjoin_apart(const void *a, size_t a_bytes, const void *b, size_t b_bytes)
{
    uintptr_t a_start = (uintptr_t)a, b_start = (uintptr_t)b;
    return a_bytes == 0 || b_bytes == 0 ||
           (a_start <= b_start ? b_start - a_start >= a_bytes : a_start - b_start >= b_bytes);
}

/* For -context: notes an array whose elements have this size, or 0 for any; and gives how many elements there
 * are from a pointer to the end of the latest such array that it is in. */
ADJOIN_ADDRESS_ONLY void adjoin_note_extent(const void *start, size_t bytes, size_t size);
ADJOIN_ADDRESS_ONLY ptrdiff_t adjoin_elements_from(const void *pointer, size_t size, const char *name);

/* Does what qsort does, and sets element i of `order`, an array of size_t, to the index that element i came
 * from. */
void adjoin_sort(void *order, void *base, size_t count, size_t size,
                 int (*compare)(const void *, const void *));

/* Arithmetic */

/* Defines adjoin_times_NAME and adjoin_over_NAME. Both results are computed, so that the choice is a blend.
 */
#define ADJOIN_DEFINE_ARITHMETIC(NAME, Type)                                                                 \
    static inline Type adjoin_times_##NAME(Type a, Type b)                                                   \
    {                                                                                                        \
        Type product = a * b;                                                                                \
        return a == 0 ? (Type)0 : product;                                                                   \
    }                                                                                                        \
    static inline Type adjoin_over_##NAME(Type a, Type b)                                                    \
    {                                                                                                        \
        Type quotient = a / b;                                                                               \
        return a == 0 ? (Type)0 : quotient;                                                                  \
    }

ADJOIN_DEFINE_ARITHMETIC(float, float)
ADJOIN_DEFINE_ARITHMETIC(double, double)
ADJOIN_DEFINE_ARITHMETIC(long_double, long double)
#ifdef ADJOIN_HAS_COMPLEX
ADJOIN_DEFINE_ARITHMETIC(complex_float, float _Complex)
ADJOIN_DEFINE_ARITHMETIC(complex_double, double _Complex)
ADJOIN_DEFINE_ARITHMETIC(complex_long_double, long double _Complex)
#define ADJOIN_COMPLEX_CHOICES(prefix)                                                                       \
    float _Complex : prefix##complex_float,                                                                  \
                     double _Complex : prefix##complex_double,                                               \
                                       long double _Complex : prefix##complex_long_double,
#else
#define ADJOIN_COMPLEX_CHOICES(prefix)
#endif

#ifndef __cplusplus
#define ADJOIN_FOR_TYPE_OF(value, prefix)                                                                    \
    _Generic(value,                                                                                          \
        ADJOIN_COMPLEX_CHOICES(prefix) float: prefix##float,                                                 \
        long double: prefix##long_double,                                                                    \
        default: prefix##double)

/* a * b and a / b, but 0 wherever a is 0: an infinite or undefined slope does no harm to a zero derivative.
 */
#define adjoin_times(a, b) ADJOIN_FOR_TYPE_OF((a) + (b), adjoin_times_)(a, b)
#define adjoin_over(a, b) ADJOIN_FOR_TYPE_OF((a) + (b), adjoin_over_)(a, b)
#endif

/* The derivative of lgamma. */
float adjoin_digammaf(float x);
double adjoin_digamma(double x);
long double adjoin_digammal(long double x);

/* Vector maths
 *
 * adjoin_exp is exp, but a loop that calls it may be vectorised with glibc's libmvec, whose results can
 * differ in the last digits. Being a second name for the same symbol, it leaves plain exp in the same file
 * exact, and keeps gcc from fusing sin and cos into a scalar sincos. Clang ignores the simd attribute, but
 * `const` lets its -fveclib=libmvec work. Where the names are macros, the caller includes math.h. */

#if defined(__GNUC__) && defined(__x86_64__) && defined(__GLIBC__) &&                                        \
    (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 35) && (__GNUC__ >= 6 || defined(__clang__))

#ifdef __clang__
#define ADJOIN_VECTOR __attribute__((__const__, __nothrow__))
#else
#define ADJOIN_VECTOR __attribute__((__simd__("notinbranch"), __const__, __nothrow__, __leaf__))
#endif
#define ADJOIN_UNARY(name)                                                                                   \
    double adjoin_##name(double) __asm__(#name) ADJOIN_VECTOR;                                               \
    float adjoin_##name##f(float) __asm__(#name "f") ADJOIN_VECTOR
#define ADJOIN_BINARY(name)                                                                                  \
    double adjoin_##name(double, double) __asm__(#name) ADJOIN_VECTOR;                                       \
    float adjoin_##name##f(float, float) __asm__(#name "f") ADJOIN_VECTOR

ADJOIN_UNARY(acos);
ADJOIN_UNARY(acosh);
ADJOIN_UNARY(asin);
ADJOIN_UNARY(asinh);
ADJOIN_UNARY(atan);
ADJOIN_BINARY(atan2);
ADJOIN_UNARY(atanh);
ADJOIN_UNARY(cbrt);
ADJOIN_UNARY(cos);
ADJOIN_UNARY(cosh);
ADJOIN_UNARY(erf);
ADJOIN_UNARY(erfc);
ADJOIN_UNARY(exp);
ADJOIN_UNARY(exp10);
ADJOIN_UNARY(exp2);
ADJOIN_UNARY(expm1);
ADJOIN_BINARY(hypot);
ADJOIN_UNARY(log);
ADJOIN_UNARY(log10);
ADJOIN_UNARY(log1p);
ADJOIN_UNARY(log2);
ADJOIN_BINARY(pow);
ADJOIN_UNARY(sin);
ADJOIN_UNARY(sinh);
ADJOIN_UNARY(tan);
ADJOIN_UNARY(tanh);

#else

#define adjoin_acos acos
#define adjoin_acosf acosf
#define adjoin_acosh acosh
#define adjoin_acoshf acoshf
#define adjoin_asin asin
#define adjoin_asinf asinf
#define adjoin_asinh asinh
#define adjoin_asinhf asinhf
#define adjoin_atan atan
#define adjoin_atanf atanf
#define adjoin_atan2 atan2
#define adjoin_atan2f atan2f
#define adjoin_atanh atanh
#define adjoin_atanhf atanhf
#define adjoin_cbrt cbrt
#define adjoin_cbrtf cbrtf
#define adjoin_cos cos
#define adjoin_cosf cosf
#define adjoin_cosh cosh
#define adjoin_coshf coshf
#define adjoin_erf erf
#define adjoin_erff erff
#define adjoin_erfc erfc
#define adjoin_erfcf erfcf
#define adjoin_exp exp
#define adjoin_expf expf
#define adjoin_exp10(x) pow(10, x)
#define adjoin_exp10f(x) powf(10, x)
#define adjoin_exp2 exp2
#define adjoin_exp2f exp2f
#define adjoin_expm1 expm1
#define adjoin_expm1f expm1f
#define adjoin_hypot hypot
#define adjoin_hypotf hypotf
#define adjoin_log log
#define adjoin_logf logf
#define adjoin_log10 log10
#define adjoin_log10f log10f
#define adjoin_log1p log1p
#define adjoin_log1pf log1pf
#define adjoin_log2 log2
#define adjoin_log2f log2f
#define adjoin_pow pow
#define adjoin_powf powf
#define adjoin_sin sin
#define adjoin_sinf sinf
#define adjoin_sinh sinh
#define adjoin_sinhf sinhf
#define adjoin_tan tan
#define adjoin_tanf tanf
#define adjoin_tanh tanh
#define adjoin_tanhf tanhf

#endif

#ifdef __cplusplus
}

/* What generated C++ has in place of features of C */

template <class First, class Second> static inline auto adjoin_times(First a, Second b) -> decltype(a * b)
{
    auto product = a * b;
    return a == 0 ? decltype(product)() : product;
}

template <class First, class Second> static inline auto adjoin_over(First a, Second b) -> decltype(a / b)
{
    auto quotient = a / b;
    return a == 0 ? decltype(quotient)() : quotient;
}

#ifdef ADJOIN_HAS_COMPLEX
#define ADJOIN_DEFINE_COMPLEX(Part)                                                                          \
    __extension__ static inline constexpr Part _Complex adjoin_complex(Part real, Part imaginary)            \
    {                                                                                                        \
        return (Part _Complex){real, imaginary};                                                             \
    }

ADJOIN_DEFINE_COMPLEX(float)
ADJOIN_DEFINE_COMPLEX(double)
ADJOIN_DEFINE_COMPLEX(long double)
#endif

#ifdef __GNUC__
/* `known` if the table is that of the class with this mangled name, for its base at `position`; else `table`.
 * An odd one stands for a table that the program lacks. */
static inline size_t adjoin_table_if_named(size_t table, const char *name, ptrdiff_t position, size_t known)
{
    struct Before {
        ptrdiff_t to_whole;
        const char *const *type; /* a std::type_info, whose second word is its name; null without RTTI */
    };
    const Before *before = table % 2 ? nullptr : (const Before *)table - 1;
    if (!before || !before->type || before->to_whole != -position)
        return table;
    const char *own = before->type[1];
    return __builtin_strcmp(own + (*own == '*'), name) == 0 ? known : table;
}

extern "C" void *adjoin_allocate_exception(size_t size) __asm__("__cxa_allocate_exception");

/* For an exception that is about to leave a derivative. */
static inline void *adjoin_copy_exception(const void *object, size_t size)
{
    return __builtin_memcpy(adjoin_allocate_exception(size), object, size);
}

/* For the counts of shared pointers. Gives the old value. */
static inline int adjoin_add_atomically(int *count, int change)
{
    return __atomic_fetch_add(count, change, __ATOMIC_ACQ_REL);
}
#endif

/* It lasts until the end of the statement. */
template <class Array> static inline const void *adjoin_temporary(const Array &values)
{
    return values;
}

#define adjoin_classify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)

#define ADJOIN_QUOTED(word) #word
#define ADJOIN_EXPANDED(macro) ADJOIN_QUOTED(macro)
#define ADJOIN_LINKED_AS(name) __asm__(ADJOIN_EXPANDED(__USER_LABEL_PREFIX__) name)

/* Generated code sees the user's objects through structures of its own. First compiler that looked into it
 * from the user's code would take the two for different objects. */
#if defined(__GNUC__) && __GNUC__ >= 8
#define ADJOIN_OPAQUE __attribute__((__noipa__))
#else
#define ADJOIN_OPAQUE __attribute__((__noinline__))
#endif

/* The same bytes as another type: the user's for its mirror, or the other way round. */
template <class To, class From> inline To adjoin_cast(const From &from)
{
    static_assert(sizeof(To) == sizeof(From), "this type has changed since the derivative was generated");
    union Bytes {
        Bytes()
        {
        }
        To value;
    } bytes;
    __builtin_memcpy((void *)&bytes, (const void *)__builtin_addressof(from), sizeof bytes);
    return bytes.value;
}

/* adjoin_bits(x) is that for whatever type a parameter has. */
template <class From> struct adjoin_bits_of {
    const From &from;
    template <class To> operator To() const
    {
        return ::adjoin_cast<To>(from);
    }
};

template <class From> inline adjoin_bits_of<From> adjoin_bits(const From &from)
{
    return {from};
}

/* Zeroed room in which generated code constructs an object. */
template <class Object> struct adjoin_room {
    alignas(Object) char bytes[sizeof(Object)] = {};

    Object *place()
    {
        return (Object *)(void *)bytes;
    }

    /* Moves the object out, and ends its life here. */
    Object take()
    {
        Object object(static_cast<Object &&>(*place()));
        place()->Object::~Object();
        return object;
    }
};

/* Gives what `call()` does. If an exception leaves that, the thread's state is first put back, as though the
 * derivatives that it called had never begun. */
template <class Call> inline auto adjoin_guarded(Call call) -> decltype(call())
{
#ifdef __cpp_exceptions
    struct Level {
        Level()
        {
            adjoin_depth++;
        }
        ~Level()
        {
            adjoin_depth--;
        }
    } level;
    const adjoin_region scalars = adjoin_thread.scalars, arrays = adjoin_thread.arrays;
    try {
        return call();
    } catch (...) {
        const adjoin_region stacks[] = {scalars, arrays};
        adjoin_unwind(&stacks[0], &stacks[1]);
        throw;
    }
#else
    return call();
#endif
}

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
#endif /* C++ */
#endif /* C, or C++11 and later */
#endif
