/* How the fields of a library's container tell the length of its array. The shim includes this. */
#ifndef ADJOIN_IR_CONTAINERS_H
#define ADJOIN_IR_CONTAINERS_H

typedef enum {
    CONTAINER_NONE,
    CONTAINER_START,  /* points to the elements */
    CONTAINER_END,    /* points past them */
    CONTAINER_LIMIT,  /* points past the room for them */
    CONTAINER_EXTENT, /* in a record with no end, the product of these counts them */
} ContainerRole;

typedef struct {
    ContainerRole role;
    int factor; /* of a start: the product of the extents that are constants */
} ContainerPart;

#endif
