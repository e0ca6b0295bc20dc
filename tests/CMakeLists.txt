# Adding a test is adding a file: nothing here names one.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(unit_${name} ${source})
    set_target_properties(unit_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(unit_${name} PRIVATE adjoin_compiler PkgConfig::CMOCKA)
    target_compile_definitions(unit_${name} PRIVATE
        ADJOIN_SHIM="${CMAKE_BINARY_DIR}/lib/adjoin/adjoin-clang.so" ADJOIN_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
    add_test(NAME unit/${name} COMMAND unit_${name})
endforeach()
