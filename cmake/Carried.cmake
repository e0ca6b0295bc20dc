# The runtime as IR text, for output that carries it: see src/carry/carry.h. adjoin makes that itself.

file(GLOB carried_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} runtime/*.c runtime/carried/*.c)
file(GLOB blas_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} runtime/blas/*.c)
file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS runtime/*)
# These ask the system for what not every one has.
list(REMOVE_ITEM carried_sources runtime/clad_matrix.c runtime/errors.c runtime/files.c runtime/loans.c runtime/openmp.c)

set(folder ${CMAKE_BINARY_DIR}/lib/adjoin)
set(read adjoin -p -outputlanguage ir -std=gnu11 -include runtime/carried/carried.h -O ${folder})
add_custom_command(TARGET adjoin POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E rm -f ${folder}/runtime_p.ir ${folder}/runtime_and_blas_p.ir
    COMMAND ${read} -o runtime ${carried_sources} > ${CMAKE_BINARY_DIR}/carried.log
    COMMAND ${read} -o runtime_and_blas ${carried_sources} ${blas_sources} >> ${CMAKE_BINARY_DIR}/carried.log
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_property(TARGET adjoin APPEND PROPERTY LINK_DEPENDS ${runtime_files})
install(FILES ${folder}/runtime_p.ir ${folder}/runtime_and_blas_p.ir DESTINATION lib/adjoin)

# For the linter.
file(GLOB replacements CONFIGURE_DEPENDS runtime/carried/*.c)
add_library(adjoin_replacements OBJECT EXCLUDE_FROM_ALL ${replacements})
