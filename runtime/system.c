/* All that the runtime asks of the system beyond standard C. */
#ifdef __linux__
#define _DEFAULT_SOURCE 1 /* for madvise */
#endif

#include "internal.h"

#include <stdio.h>
#include <stdlib.h>

#if defined(_WIN32)
#include <malloc.h>
#include <windows.h>
#else
#include <pthread.h>
#endif

#if defined(__linux__)
#include <malloc.h>
#include <sys/mman.h>
#elif defined(__APPLE__)
#include <malloc/malloc.h>
#elif defined(__FreeBSD__)
#include <malloc_np.h>
#endif

_Noreturn void adjoin_fail(const char *message)
{
    fflush(stdout);
    fprintf(stderr, "adjoin: error: %s\n", message);
    fflush(stderr);
    abort();
}

size_t adjoin_block_size(const void *block)
{
    if (!block)
        return 0;
#if defined(_WIN32)
    return _msize((void *)block);
#elif defined(__APPLE__)
    return malloc_size(block);
#elif defined(__linux__) || defined(__FreeBSD__)
    return malloc_usable_size((void *)block);
#else
    adjoin_fail("this system does not tell the size of a block from malloc");
#endif
}

void *adjoin_reserve(size_t bytes)
{
#ifdef MAP_NORESERVE
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
#else
    (void)bytes;
    return NULL;
#endif
}

void adjoin_advise_huge_pages(void *start, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    madvise(start, bytes, MADV_HUGEPAGE);
#else
    (void)start;
    (void)bytes;
#endif
}

/* If the system has no key to spare, derivatives still work: a thread's memory just outlives it. */
#ifdef _WIN32

static DWORD key = FLS_OUT_OF_INDEXES;

static void WINAPI end_thread(void *pool)
{
    if (pool)
        adjoin_free_pool(pool);
}

static void delete_key(void)
{
    FlsFree(key);
    key = FLS_OUT_OF_INDEXES;
}

/* In a DLL, atexit runs at unloading, after which no thread may call end_thread. */
static BOOL CALLBACK create_key(INIT_ONCE *once, void *parameter, void **context)
{
    (void)once;
    (void)parameter;
    (void)context;
    key = FlsAlloc(end_thread);
    if (key != FLS_OUT_OF_INDEXES)
        atexit(delete_key);
    return TRUE;
}

void adjoin_free_at_thread_end(void *pool)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, create_key, NULL, NULL);
    if (key != FLS_OUT_OF_INDEXES)
        FlsSetValue(key, pool);
}

#else

static pthread_key_t key;
static _Atomic int has_key;

static void create_key(void)
{
    has_key = pthread_key_create(&key, adjoin_free_pool) == 0;
}

void adjoin_free_at_thread_end(void *pool)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (has_key)
        pthread_setspecific(key, pool);
}

#ifdef __GNUC__
/* Runs at exit, when the main thread's memory is due, and at dlclose, after which no thread may call into us.
 */
__attribute__((destructor)) static void unload(void)
{
    adjoin_release();
    if (has_key)
        pthread_key_delete(key);
    has_key = 0;
}
#endif

#endif
