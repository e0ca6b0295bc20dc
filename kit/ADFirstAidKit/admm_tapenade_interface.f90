! The routines of admm.c, which admm.h describes.
MODULE ADMM_TAPENADE_INTERFACE
  IMPLICIT NONE
  INTERFACE
    SUBROUTINE ADMM_REGISTER(block, old, bytes, count) &
        BIND(C, NAME='ADMM_register')
      USE, INTRINSIC :: ISO_C_BINDING
      TYPE(C_PTR), VALUE :: block, old
      INTEGER(C_INT), VALUE :: bytes, count
    END SUBROUTINE
    SUBROUTINE ADMM_UNREGISTER(block, count) &
        BIND(C, NAME='ADMM_unregister')
      USE, INTRINSIC :: ISO_C_BINDING
      TYPE(C_PTR), VALUE :: block
      INTEGER(C_INT) :: count
    END SUBROUTINE
    SUBROUTINE ADMM_REBASE(pointer) &
        BIND(C, NAME='ADMM_rebase')
      USE, INTRINSIC :: ISO_C_BINDING
      TYPE(C_PTR) :: pointer
    END SUBROUTINE
    SUBROUTINE ADMM_REGISTERSHADOWED(block, old, bytes, shadow, old_shadow, shadow_bytes, count) &
        BIND(C, NAME='ADMM_registerShadowed')
      USE, INTRINSIC :: ISO_C_BINDING
      TYPE(C_PTR), VALUE :: block, old, shadow, old_shadow
      INTEGER(C_INT), VALUE :: bytes, shadow_bytes, count
    END SUBROUTINE
    SUBROUTINE ADMM_UNREGISTERSHADOWED(block, shadow, count) &
        BIND(C, NAME='ADMM_unregisterShadowed')
      USE, INTRINSIC :: ISO_C_BINDING
      TYPE(C_PTR), VALUE :: block, shadow
      INTEGER(C_INT) :: count
    END SUBROUTINE
    SUBROUTINE ADMM_REBASESHADOWED(pointer, shadow) &
        BIND(C, NAME='ADMM_rebaseShadowed')
      USE, INTRINSIC :: ISO_C_BINDING
      TYPE(C_PTR) :: pointer, shadow
    END SUBROUTINE
  END INTERFACE
END MODULE ADMM_TAPENADE_INTERFACE
