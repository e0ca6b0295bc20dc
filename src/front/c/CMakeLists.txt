# The module that wraps Clang. The compiler loads it only to read C, so nothing else pays for Clang's start-up.
enable_language(CXX)

find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config REQUIRED DOC "llvm-config of LLVM 19")
execute_process(COMMAND "${LLVM_CONFIG}" --prefix OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
find_path(CLANG_INCLUDE_DIR clang/AST/ASTContext.h PATHS "${llvm_prefix}/include" NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_CPP_LIBRARY clang-cpp PATHS "${llvm_prefix}/lib" NO_DEFAULT_PATH REQUIRED)
find_library(LLVM_LIBRARY NAMES LLVM-19 LLVM PATHS "${llvm_prefix}/lib" NO_DEFAULT_PATH REQUIRED)

# The models stand in for parts of C++'s libraries, and are read with each source.
file(GLOB models CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/shim/models shim/models/*.hpp)
foreach(model ${models})
    configure_file(shim/models/${model} ${CMAKE_BINARY_DIR}/include/adjoin/adjoin_models/${model} COPYONLY)
endforeach()
install(DIRECTORY shim/models/ DESTINATION include/adjoin/adjoin_models)

file(GLOB_RECURSE shim_sources CONFIGURE_DEPENDS shim/*.cpp)
add_library(adjoin-clang MODULE ${shim_sources})
set_target_properties(
    adjoin-clang
    PROPERTIES PREFIX ""
               SUFFIX ".so"
               LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/adjoin"
               CXX_STANDARD 17
               CXX_VISIBILITY_PRESET hidden
               VISIBILITY_INLINES_HIDDEN ON
               INSTALL_RPATH_USE_LINK_PATH ON
               # Nearly all the time goes on Clang's headers, so they are read once.
               UNITY_BUILD ON
               UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(adjoin-clang PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/../..")
target_include_directories(adjoin-clang SYSTEM PRIVATE "${CLANG_INCLUDE_DIR}")
# Clang finds its own headers from this path; the program need not exist.
target_compile_definitions(adjoin-clang PRIVATE NDEBUG ADJOIN_CLANG_PROGRAM="${llvm_prefix}/bin/clang")
# GCC warns of a null that Clang's lazily loaded lists never hold.
target_compile_options(adjoin-clang PRIVATE -O1 -g0 -fno-rtti -fno-exceptions -Wno-nonnull)
target_link_libraries(adjoin-clang PRIVATE "${CLANG_CPP_LIBRARY}" "${LLVM_LIBRARY}")
