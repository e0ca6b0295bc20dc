/* All that the runtime asks of the system beyond standard C. */
#ifdef __linux__
#define _DEFAULT_SOURCE 1 /* for madvise */
#endif

#include "internal.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if defined(_WIN32)
#include <malloc.h>
#include <windows.h>
#else
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

#if defined(__linux__)
#include <malloc.h>
#include <sys/mman.h>
#elif defined(__APPLE__)
#include <malloc/malloc.h>
#elif defined(__FreeBSD__)
#include <malloc_np.h>
#endif

#ifndef ADJOIN_CARRIED
_Noreturn void adjoin_fail_with(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("adjoin: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    fflush(stderr);
    va_end(arguments);
    abort();
}
#endif

_Noreturn void adjoin_fail(const char *message)
{
    adjoin_fail_with("%s", message);
}

size_t adjoin_block_size(const void *block)
{
    if (!block)
        return 0;
    if (adjoin_kept_size(block))
        return adjoin_kept_size(block);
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

#ifndef ADJOIN_CARRIED
void adjoin_clear_reserved(void *start, size_t bytes)
{
#ifdef MAP_NORESERVE
    int flags = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE | MAP_FIXED;
    if (mmap(start, bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED)
        adjoin_fail("cannot clear reserved addresses");
#else
    (void)start;
    (void)bytes;
#endif
}

void adjoin_unreserve(void *start, size_t bytes)
{
#ifdef MAP_NORESERVE
    munmap(start, bytes);
#else
    (void)start;
    (void)bytes;
#endif
}
#endif

double adjoin_seconds(void)
{
#ifdef ADJOIN_CARRIED
    return 0;
#else
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
#endif
}

void adjoin_return_pages(void)
{
#if defined(__GLIBC__) && !defined(ADJOIN_CARRIED)
    malloc_trim(0);
#endif
}

void adjoin_advise_huge_pages(void *start, size_t bytes)
{
#if defined(MADV_HUGEPAGE) && !defined(ADJOIN_CARRIED)
    madvise(start, bytes, MADV_HUGEPAGE);
#else
    (void)start;
    (void)bytes;
#endif
}

#ifdef _WIN32

size_t adjoin_available_memory(void)
{
    MEMORYSTATUSEX status = {sizeof status};
    return GlobalMemoryStatusEx(&status) ? (size_t)status.ullAvailPhys : SIZE_MAX;
}

FILE *adjoin_private_file(const char *directory)
{
    char path[MAX_PATH];
    return GetTempFileNameA(directory, "adj", 0, path) ? fopen(path, "w+bD") : NULL;
}

#else

enum { LONGEST_PATH = 4096, KIB = 1024 };

/* The number after a line's first word, which may be empty; SIZE_MAX if there is none. */
static size_t number_in(const char *directory, const char *name, const char *word, size_t unit)
{
    char line[LONGEST_PATH];
    snprintf(line, sizeof line, "%s/%s", directory, name);
    FILE *file = fopen(line, "r");
    size_t number = SIZE_MAX;
    while (file && number == SIZE_MAX && fgets(line, sizeof line, file)) {
        char *start = line + strlen(word), *end = start;
        size_t read = strncmp(line, word, strlen(word)) == 0 ? strtoull(start, &end, 10) : 0;
        number = end > start ? read * unit : SIZE_MAX;
    }
    if (file)
        fclose(file);
    return number;
}

/* The least of `room` and what a limit leaves. */
static size_t within(size_t room, size_t limit, size_t used)
{
    size_t left = limit == SIZE_MAX || used == SIZE_MAX ? limit : limit > used ? limit - used : 0;
    return left < room ? left : room;
}

/* Under the limits of a control group and of those above it, in either version of their files. */
static size_t within_group(size_t room, const char *root, const char *group)
{
    char path[LONGEST_PATH / 2];
    snprintf(path, sizeof path, "%s%.*s", root, (int)strcspn(group, "\n"), group);
    for (; strlen(path) >= strlen(root); *strrchr(path, '/') = '\0') {
        room = within(room, number_in(path, "memory.max", "", 1), number_in(path, "memory.stat", "anon ", 1));
        room = within(room, number_in(path, "memory.limit_in_bytes", "", 1),
                      number_in(path, "memory.stat", "total_rss ", 1));
    }
    return room;
}

size_t adjoin_available_memory(void)
{
    size_t room = number_in("/proc", "meminfo", "MemAvailable:", KIB);
#ifndef ADJOIN_CARRIED
    room = within(room, (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), 0);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        room = within(room, limit.rlim_cur, number_in("/proc/self", "status", "VmSize:", KIB));
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        room = within(room, limit.rlim_cur, number_in("/proc/self", "status", "VmData:", KIB));
#endif
    FILE *groups = fopen("/proc/self/cgroup", "r");
    for (char line[LONGEST_PATH / 4]; groups && fgets(line, sizeof line, groups);) {
        if (strncmp(line, "0::", strlen("0::")) == 0)
            room = within_group(room, "/sys/fs/cgroup", line + strlen("0::"));
        else if (strstr(line, ":memory:"))
            room = within_group(room, "/sys/fs/cgroup/memory", strstr(line, ":memory:") + strlen(":memory:"));
    }
    if (groups)
        fclose(groups);
    return room;
}

FILE *adjoin_private_file(const char *directory)
{
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/adjoin-XXXXXX", directory);
    int descriptor = mkstemp(path);
    return descriptor >= 0 && remove(path) == 0 ? fdopen(descriptor, "w+b") : NULL;
}

#endif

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

#elif defined(ADJOIN_CARRIED)

void adjoin_free_at_thread_end(void *pool)
{
    (void)pool;
}

#else

static pthread_key_t key;
static _Atomic int has_key, is_exiting;

static void note_exit(void)
{
    is_exiting = 1;
}

static void create_key(void)
{
#ifdef __GLIBC__
    /* There such handlers run before destructors at exit, and after them at dlclose. */
    atexit(note_exit);
#else
    (void)note_exit;
#endif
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
 * At exit the key stays, since other threads may still be on their way out. */
__attribute__((destructor)) static void unload(void)
{
    adjoin_release();
    if (has_key && !is_exiting) {
        pthread_key_delete(key);
        has_key = 0;
    }
}
#endif

#endif
