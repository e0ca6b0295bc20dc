/* Knows where in its files the running head has written each real, and gives every such place a slot.
 *
 * The generated code keeps the values in an array by slot, and takes them from there when it reads them back,
 * so their derivatives need no more than any array's. A place is a file, a record, and the number of a real
 * within that record. In a stream it is a file and an offset. */
#define _POSIX_C_SOURCE 200809L
#include "internal.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_BITS = 8, HASH_BITS = 64, WHOLE_RECORD = -1, LONGEST_NAME = 4096 };
/* The second letters of what INQUIRE says, since ASIS starts as APPEND does. */
enum { REWOUND = 'E', APPENDING = 'P', UNCONNECTED = 'N' };
/* Records are numbered from here in a file that was met in mid-course. */
#define ADRIFT ((int64_t)1 << 40)
/* What generated code leaves in a real that a READ may fail to set. */
#define UNTOUCHED (-0x1.5a5a5ap-120)

typedef struct File {
    struct File *next;
    uint64_t device, inode; /* 0 and the unit, for one without a name */
    int64_t records;        /* if the head wrote the last of them; else ADRIFT */
    bool is_adrift;         /* some records were written at unknown numbers */
    char access;            /* with which the head last wrote to it, or 0 */
} File;

typedef struct Unit {
    struct Unit *next;
    int number;
    File *file; /* NULL until its next statement */
    bool is_fresh;
    int64_t record;
} Unit;

typedef struct {
    const File *file; /* NULL in an empty entry */
    int64_t record, index;
    int64_t version; /* of the record when it was written */
    ptrdiff_t slot;
    double value;
} Place;

typedef struct Files {
    struct Files *outer;
    File *files;
    Unit *units;
    Place *places;
    int bits;
    size_t count;
    ptrdiff_t slots, room;
    int64_t versions;
    Place at; /* where the current statement has got to */
    bool is_stream, is_lost;
    int depth;
} Files;

static ADJOIN_THREAD_LOCAL Files *current;

static void *zeroed(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (!block)
        adjoin_fail("out of memory for the derivatives of a file");
    return block;
}

void adjoin_files_begin(void)
{
    Files *files = zeroed(1, sizeof *files);
    *files = (Files){current, .places = zeroed((size_t)1 << FIRST_BITS, sizeof(Place)), .bits = FIRST_BITS};
    files->depth = adjoin_depth;
    current = files;
}

void adjoin_files_end(void)
{
    Files *files = current;
    for (File *file = files->files, *next = NULL; file; file = next) {
        next = file->next;
        free(file);
    }
    for (Unit *unit = files->units, *next = NULL; unit; unit = next) {
        next = unit->next;
        free(unit);
    }
    current = files->outer;
    free(files->places);
    free(files);
}

void adjoin_abandon_files(void)
{
    while (current && current->depth >= adjoin_depth)
        adjoin_files_end();
}

/* The entry that holds a place, or the empty one where it belongs. */
static Place *entry_for(const Place *key)
{
    const uint64_t mixer = 0x9E3779B97F4A7C15;
    uint64_t hash =
        (((uintptr_t)key->file * mixer + (uint64_t)key->record) * mixer + (uint64_t)key->index) * mixer;
    size_t mask = ((size_t)1 << current->bits) - 1;
    for (size_t i = hash >> (HASH_BITS - current->bits);; i = (i + 1) & mask) {
        Place *entry = &current->places[i];
        if (!entry->file ||
            (entry->file == key->file && entry->record == key->record && entry->index == key->index))
            return entry;
    }
}

static Place *add_place(const Place *key)
{
    size_t size = (size_t)1 << current->bits;
    if (2 * current->count >= size) {
        Place *old = current->places;
        current->places = zeroed((size_t)1 << ++current->bits, sizeof(Place));
        for (size_t i = 0; i < size; i++)
            if (old[i].file)
                *entry_for(&old[i]) = old[i];
        free(old);
    }
    Place *entry = entry_for(key);
    if (!entry->file) {
        *entry = (Place){key->file, key->record, key->index, .slot = -1};
        current->count++;
    }
    return entry;
}

static File *file_at(uint64_t device, uint64_t inode)
{
    File *file = current->files;
    while (file && (file->device != device || file->inode != inode))
        file = file->next;
    if (!file) {
        file = zeroed(1, sizeof *file);
        *file = (File){current->files, device, inode, ADRIFT};
        current->files = file;
    }
    return file;
}

void adjoin_file_stream(const void *handle, size_t bytes)
{
    FILE *stream = (FILE *)handle;
    struct stat status;
    bool is_named = bytes && fileno(stream) >= 0 && fstat(fileno(stream), &status) == 0;
    int64_t end = bytes ? ftell(stream) : 0;
    current->at = (Place){is_named ? file_at(status.st_dev, status.st_ino) : file_at(0, (uintptr_t)stream), 0,
                          end - (int64_t)bytes};
    current->is_stream = true;
    current->is_lost = end < 0;
}

static Unit *unit_numbered(int number)
{
    Unit *unit = current->units;
    while (unit && unit->number != number)
        unit = unit->next;
    if (!unit) {
        unit = zeroed(1, sizeof *unit);
        *unit = (Unit){current->units, number};
        current->units = unit;
    }
    return unit;
}

static void connect_unit(Unit *unit, const char *name, int length, char position, int64_t size)
{
    char path[LONGEST_NAME + 1] = "";
    memcpy(path, name, length < LONGEST_NAME ? (size_t)length : LONGEST_NAME);
    struct stat status;
    unit->file =
        stat(path, &status) == 0 ? file_at(status.st_dev, status.st_ino) : file_at(0, (uint64_t)unit->number);
    if (size <= 0 || position == REWOUND || (unit->is_fresh && position != APPENDING))
        unit->record = 0;
    else
        unit->record = position == APPENDING ? unit->file->records : ADRIFT;
}

static int64_t move_sequentially(Unit *unit, int action)
{
    int64_t record = unit->record;
    if (action == ADJOIN_FILE_READ && record < ADRIFT / 2 && unit->file->is_adrift)
        adjoin_fail(
            "cannot tell which record is read back: rewind the file before the routine first writes to it");
    if (action == ADJOIN_FILE_WRITE) {
        unit->file->is_adrift = record > ADRIFT / 2 || (record > 0 && unit->file->is_adrift);
        unit->file->records = record + 1;
    }
    unit->record = action == ADJOIN_FILE_REWIND      ? 0
                   : action == ADJOIN_FILE_BACKSPACE ? record - (record > 0)
                                                     : record + 1;
    return record;
}

/* Each kind of access numbers its places in its own way. */
static void check_access(File *file, int action, char access)
{
    if (access == UNCONNECTED)
        return;
    if (action == ADJOIN_FILE_READ && file->device && file->access && file->access != access)
        adjoin_fail(
            "a file is read back with another ACCESS= than it was written with, which loses derivatives");
    if (action == ADJOIN_FILE_WRITE)
        file->access = access;
}

void adjoin_file_unit(int number, int action, int64_t place, const char *name, int length, const char *modes,
                      int64_t size)
{
    Unit *unit = unit_numbered(number);
    if (action >= ADJOIN_FILE_OPEN) {
        *unit = (Unit){unit->next, number, NULL, true};
        return;
    }
    if (!unit->file)
        connect_unit(unit, name, length, modes[1], size);
    check_access(unit->file, action, modes[0]);
    current->is_stream = modes[0] == 'T';
    current->is_lost = false;
    if (current->is_stream) {
        current->at = (Place){unit->file, 0, place - 1};
        return;
    }
    current->at =
        (Place){unit->file, 1 + (modes[0] == 'I' ? place : move_sequentially(unit, action)), WHOLE_RECORD};
    if (action == ADJOIN_FILE_WRITE)
        add_place(&current->at)->version = ++current->versions;
    current->at.version = entry_for(&current->at)->version;
    current->at.index = 0;
}

void adjoin_file_skip(ptrdiff_t reals, ptrdiff_t bytes)
{
    current->at.index += current->is_stream ? bytes : reals;
    current->is_lost |= current->is_stream && bytes < 0;
}

static Place next_place(size_t size)
{
    if (current->is_lost)
        adjoin_fail(
            "cannot tell where a real lies in this stream: transfer it in a statement of its own, to a file");
    Place place = current->at;
    adjoin_file_skip(1, (ptrdiff_t)size);
    return place;
}

ptrdiff_t adjoin_file_put(double value, size_t size)
{
    Place key = next_place(size), *place = add_place(&key);
    place->slot = place->slot < 0 ? current->slots++ : place->slot;
    place->version = key.version;
    place->value = value;
    return place->slot;
}

size_t adjoin_file_growth(void)
{
    if (current->slots <= current->room)
        return 0;
    current->room = current->room ? 2 * current->room : 1 << FIRST_BITS;
    return (size_t)current->room;
}

ptrdiff_t adjoin_file_find(double value, size_t size)
{
    Place key = next_place(size);
    const Place *place = entry_for(&key);
    if (!place->file || place->version != key.version || value == UNTOUCHED)
        return -1;
    if (place->value == value || (isnan(place->value) && isnan(value)))
        return place->slot;
    /* Other data may have replaced part of a stream, but a record is replaced whole. */
    if (!current->is_stream)
        adjoin_fail(
            "a record is read back with other types than it was written with, which loses its derivative");
    return -1;
}
