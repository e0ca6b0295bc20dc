# The interpreter gets one flat folder, which is also an Octave package; the rules are in another.
# The build folder links to the sources, so an edit needs no build.

function(lay_out folder)
    set(built ${CMAKE_BINARY_DIR}/${folder})
    file(MAKE_DIRECTORY ${built})
    file(GLOB entries ${built}/*.m)
    foreach(entry ${entries})
        if(NOT EXISTS ${entry})
            file(REMOVE ${entry})
        endif()
    endforeach()
    foreach(source ${ARGN})
        get_filename_component(name ${source} NAME)
        file(CREATE_LINK ${source} ${built}/${name} SYMBOLIC)
    endforeach()
    install(FILES ${ARGN} DESTINATION ${folder})
endfunction()

file(GLOB functions CONFIGURE_DEPENDS drivers/*.m adimat/*.m session/*.m support/*.m package/*.m)
file(GLOB rules CONFIGURE_DEPENDS rules/*.m)
set(folder lib/adjoin/matlab)
lay_out(${folder} ${functions}
    ${CMAKE_CURRENT_SOURCE_DIR}/package/COPYING ${CMAKE_CURRENT_SOURCE_DIR}/package/INDEX)
lay_out(${folder}-rules ${rules})

configure_file(package/DESCRIPTION.in ${CMAKE_BINARY_DIR}/${folder}/DESCRIPTION @ONLY)
install(FILES ${CMAKE_BINARY_DIR}/${folder}/DESCRIPTION DESTINATION ${folder})

# `pkg install` makes inst/ if it is missing, which a read-only folder would not allow.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/${folder}/inst)
install(DIRECTORY DESTINATION ${folder}/inst)

# Where a copy of the folder finds the command.
file(WRITE ${CMAKE_BINARY_DIR}/${folder}/compiler.txt "${CMAKE_BINARY_DIR}/adjoin\n")
install(CODE "
    get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
    file(WRITE \"\$ENV{DESTDIR}\${prefix}/${folder}/compiler.txt\" \"\${prefix}/bin/adjoin\\n\")")
