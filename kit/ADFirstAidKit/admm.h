/* Follows pointers into blocks that a forward sweep frees, and that its backward sweep allocates again
 * elsewhere. admm_tapenade_interface.f90 declares these for Fortran. */
#ifndef ADMM_LOADED
#define ADMM_LOADED

#ifdef __cplusplus
extern "C" {
#endif

/* After an allocation of `count` elements in `bytes`. In the backward sweep, `old` is where the block was in
 * the forward one; otherwise it is the block itself. */
void ADMM_register(void *block, void *old, int bytes, int count);
/* Before a block is freed. Gives its count. */
void ADMM_unregister(void *block, int *count);
/* Moves a pointer into the old place of a block to the same offset in its new one. */
void ADMM_rebase(void **pointer);

/* The same for a block and its derivative. */
void ADMM_registerShadowed(void *block, void *old, int bytes, void *shadow, void *old_shadow,
                           int shadow_bytes, int count);
void ADMM_unregisterShadowed(void *block, void *shadow, int *count);
void ADMM_rebaseShadowed(void **pointer, void **shadow);

#ifdef __cplusplus
}
#endif

#endif
