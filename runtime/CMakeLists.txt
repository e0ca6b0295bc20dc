# What generated code links. It goes into other people's programs and shared libraries, so it is
# position-independent and needs only the C library. The members from blas/ call BLAS and LAPACK, and a linker
# takes them only for a program that does so itself.

file(GLOB runtime_sources CONFIGURE_DEPENDS *.c blas/*.c)
add_library(adjoin_runtime STATIC ${runtime_sources})
set_target_properties(adjoin_runtime PROPERTIES
    OUTPUT_NAME adjoin
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib
    POSITION_INDEPENDENT_CODE ON
    C_EXTENSIONS OFF)
target_include_directories(adjoin_runtime PUBLIC .)
target_link_libraries(adjoin_runtime PUBLIC Threads::Threads m)

# The main program of -check, which only the command links.
file(GLOB validate_sources CONFIGURE_DEPENDS validate/*.c)
add_library(adjoin_check STATIC ${validate_sources})
set_target_properties(adjoin_check PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/adjoin
    POSITION_INDEPENDENT_CODE ON)
install(TARGETS adjoin_check ARCHIVE DESTINATION lib/adjoin)

# The members from mpi/ suit the MPI that is found here. Their sources are installed for any other.
find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
    file(GLOB mpi_sources CONFIGURE_DEPENDS mpi/*.c)
    add_library(adjoin_mpi OBJECT ${mpi_sources})
    set_target_properties(adjoin_mpi PROPERTIES POSITION_INDEPENDENT_CODE ON C_EXTENSIONS OFF)
    target_include_directories(adjoin_mpi PRIVATE .)
    target_link_libraries(adjoin_mpi PRIVATE MPI::MPI_C)
    target_sources(adjoin_runtime PRIVATE $<TARGET_OBJECTS:adjoin_mpi>)
    set(ADJOIN_MPI_HEADERS ${MPI_C_HEADER_DIR} PARENT_SCOPE)
endif()
configure_file(ampi/ampi.h ${CMAKE_BINARY_DIR}/include/adjoin/ampi/ampi.h COPYONLY)
install(DIRECTORY ampi DESTINATION include/adjoin)
install(DIRECTORY mpi DESTINATION share/adjoin/runtime)
install(FILES adjoin.h internal.h checkpoint.h DESTINATION share/adjoin/runtime)

configure_file(adjoin.h ${CMAKE_BINARY_DIR}/include/adjoin/adjoin.h COPYONLY)

file(GLOB clad_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} clad/Differentiator/*.h)
foreach(header ${clad_headers})
    configure_file(${header} ${CMAKE_BINARY_DIR}/include/adjoin/${header} COPYONLY)
endforeach()
install(DIRECTORY clad DESTINATION include/adjoin)

install(TARGETS adjoin_runtime ARCHIVE DESTINATION lib)
install(FILES adjoin.h DESTINATION include/adjoin)

add_subdirectory(matlab)
