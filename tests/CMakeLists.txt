# Adding a test is adding a file: nothing here names one. README.md describes the kinds.

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
set(Python3_ROOT_DIR /usr) # a version manager's stand-in is slow to start, and each test starts one
find_package(Python3 3.10 COMPONENTS Interpreter)
if(NOT CMOCKA_FOUND OR NOT Python3_FOUND)
    message(WARNING "The tests need cmocka and Python 3.10, so they are left out; scripts/test installs both.")
    return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Builds `source` as the cmocka test `kind`/NAME, with the libraries that follow.
function(add_cmocka_test kind source)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${kind}_${name} ${source})
    target_include_directories(${kind}_${name} PRIVATE support)
    target_link_libraries(${kind}_${name} PRIVATE PkgConfig::CMOCKA ${ARGN})
    target_compile_definitions(${kind}_${name} PRIVATE
        ADJOIN_SHIM="${CMAKE_BINARY_DIR}/lib/adjoin/adjoin-clang.so" ADJOIN_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
    add_test(NAME ${kind}/${name} COMMAND ${kind}_${name})
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
    add_cmocka_test(unit ${source} adjoin_compiler)
endforeach()

# The runtime is tested as it is installed, and again with the sanitizers inside it.
get_target_property(runtime_sources adjoin_runtime SOURCES)
add_library(sanitized_runtime STATIC ${runtime_sources})
target_include_directories(sanitized_runtime PUBLIC ../runtime)
target_compile_options(sanitized_runtime PUBLIC ${ADJOIN_SANITIZERS})
target_link_libraries(sanitized_runtime PUBLIC Threads::Threads m ${ADJOIN_SANITIZERS})
set_target_properties(sanitized_runtime PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
file(GLOB runtime_tests CONFIGURE_DEPENDS runtime/*.c)
foreach(source IN LISTS runtime_tests)
    add_cmocka_test(runtime ${source} adjoin_runtime)
    set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
    add_cmocka_test(sanitized ${source} sanitized_runtime)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endforeach()

file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cases
     cases/*/*.[cfF] cases/*/*.cpp cases/*/*.[fF]90 cases/*/*/commands)
list(TRANSFORM cases REPLACE "/commands$" "")
foreach(case IN LISTS cases)
    add_test(NAME ${case} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
             COMMAND Python3::Interpreter run --tool $<TARGET_FILE:adjoin> --cc ${CMAKE_C_COMPILER} cases/${case})
endforeach()

# LLVM's flang is slow to start, so it builds the programs alone. `tests/run --fc` tries it on any case.
list(FILTER cases INCLUDE REGEX "^programs/fortran_")
foreach(case IN LISTS cases)
    add_test(NAME flang/${case} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
             COMMAND Python3::Interpreter run --tool $<TARGET_FILE:adjoin> --cc ${CMAKE_C_COMPILER} --fc flang-new-19
                     cases/${case})
endforeach()

file(GLOB command_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(source IN LISTS command_tests)
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME cli/${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli
             COMMAND Python3::Interpreter -m unittest ${name})
    set_tests_properties(cli/${name} PROPERTIES ENVIRONMENT "ADJOIN=$<TARGET_FILE:adjoin>;CC=${CMAKE_C_COMPILER}")
endforeach()

file(GLOB matlab_tests CONFIGURE_DEPENDS matlab/test_*.m)
foreach(source IN LISTS matlab_tests)
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME matlab/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/matlab/run $<TARGET_FILE:adjoin> ${name})
endforeach()

foreach(seed 0 6 12 18)
    add_test(NAME random/from_${seed} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
             COMMAND Python3::Interpreter fuzz --tool $<TARGET_FILE:adjoin> --cc ${CMAKE_C_COMPILER} --seed ${seed} --count 6)
endforeach()

# Each run has both languages and both builds.
foreach(seed 0 4 8)
    add_test(NAME random/nests_from_${seed} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
             COMMAND Python3::Interpreter fuzz-nests --tool $<TARGET_FILE:adjoin> --cc ${CMAKE_C_COMPILER} --seed ${seed} --count 4)
endforeach()

add_test(NAME matlab/list_in_manual WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND sh -c "scripts/list-builtins \"$0\" | diff docs/matlab-builtins.md -" $<TARGET_FILE:adjoin>)
