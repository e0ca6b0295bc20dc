# A folder laid out like Tapenade's home. It lies outside bin/, so it is on nobody's PATH by accident.

set(home lib/adjoin/tapenade)

# The command is a link to adjoin, which is in bin/ only once installed.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/${home}/bin)
file(CREATE_LINK ../../../../adjoin ${CMAKE_BINARY_DIR}/${home}/bin/tapenade SYMBOLIC)
file(CREATE_LINK ../../../../bin/adjoin ${CMAKE_CURRENT_BINARY_DIR}/tapenade SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tapenade DESTINATION ${home}/bin)

# Users' Makefiles compile the kit themselves. These targets are for the linter.
file(GLOB kit_files CONFIGURE_DEPENDS ADFirstAidKit/*)
file(GLOB kit_sources CONFIGURE_DEPENDS ADFirstAidKit/*.c)
add_library(adjoin_kit STATIC EXCLUDE_FROM_ALL ${kit_sources})
target_include_directories(adjoin_kit PUBLIC ADFirstAidKit)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/ADFirstAidKit ${CMAKE_BINARY_DIR}/${home}/ADFirstAidKit SYMBOLIC)
install(FILES ${kit_files} DESTINATION ${home}/ADFirstAidKit)
add_library(adjoin_kit_user OBJECT EXCLUDE_FROM_ALL ../tests/support/use_kit.c)
target_link_libraries(adjoin_kit_user PRIVATE adjoin_kit)
target_compile_options(adjoin_kit_user PRIVATE -fopenmp)
