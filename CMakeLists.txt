cmake_minimum_required(VERSION 3.20)
project(adjoin VERSION 0.1.0 LANGUAGES C)

option(ADJOIN_WERROR "Treat compiler warnings as errors" OFF)
option(ADJOIN_SANITIZE "Build the compiler with the address and undefined-behaviour sanitizers" OFF)
option(BUILD_TESTING "Build the tests, which need cmocka and Python" ON)

include(cmake/Flags.cmake)

# The build folder has an installation's lib/ and include/, so that the command runs from either.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0 gmodule-2.0)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_subdirectory(runtime)
add_subdirectory(kit)

# Beside the runtime, a user's program needs libm, and libpthread where threads are not in the C library.
string(STRIP "-lm ${CMAKE_THREAD_LIBS_INIT}" system_libs)

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER compiler_sources EXCLUDE REGEX "/src/cli/main\\.c$")
add_library(adjoin_compiler STATIC ${compiler_sources})
target_include_directories(adjoin_compiler PUBLIC src)
target_compile_definitions(adjoin_compiler PUBLIC
    ADJOIN_VERSION="${PROJECT_VERSION}" ADJOIN_SYSTEM_LIBS="${system_libs}")
target_link_libraries(adjoin_compiler PUBLIC PkgConfig::GLIB PkgConfig::JANSSON Threads::Threads m)
set_source_files_properties(src/driver/inputs.c PROPERTIES
    COMPILE_DEFINITIONS ADJOIN_MPI_HEADERS="${ADJOIN_MPI_HEADERS}")
if(ADJOIN_SANITIZE)
    target_compile_options(adjoin_compiler PUBLIC ${ADJOIN_SANITIZERS})
    target_link_options(adjoin_compiler PUBLIC ${ADJOIN_SANITIZERS})
endif()

if(EXISTS ${PROJECT_SOURCE_DIR}/src/front/c/CMakeLists.txt)
    add_subdirectory(src/front/c)
    install(TARGETS adjoin-clang LIBRARY DESTINATION lib/adjoin)
endif()

add_executable(adjoin src/cli/main.c)
target_link_libraries(adjoin PRIVATE adjoin_compiler)
add_dependencies(adjoin adjoin_runtime adjoin_check)
if(TARGET adjoin-clang)
    add_dependencies(adjoin adjoin-clang)
endif()
install(TARGETS adjoin RUNTIME DESTINATION bin)
include(cmake/Carried.cmake)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
