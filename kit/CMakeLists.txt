# A folder laid out like Tapenade's home. It lies outside bin/, so it is on nobody's PATH by accident.

set(home lib/adjoin/tapenade)

# The command is a link to adjoin, which is in bin/ only once installed.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/${home}/bin)
file(CREATE_LINK ../../../../adjoin ${CMAKE_BINARY_DIR}/${home}/bin/tapenade SYMBOLIC)
file(CREATE_LINK ../../../../bin/adjoin ${CMAKE_CURRENT_BINARY_DIR}/tapenade SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tapenade DESTINATION ${home}/bin)
