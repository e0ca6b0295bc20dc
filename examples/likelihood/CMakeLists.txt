cmake_minimum_required(VERSION 3.21)
project(likelihood CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 17)

# adjoin stands before the compiler and the linker, and finds the model's sources in compile_commands.json.
find_program(ADJOIN adjoin REQUIRED)
set(CMAKE_CXX_COMPILER_LAUNCHER ${ADJOIN} -compile)
set(CMAKE_CXX_LINKER_LAUNCHER ${ADJOIN} -compile)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Eigen3 REQUIRED NO_MODULE)
add_executable(fit fit.cpp model.cpp shapes.cpp study.cpp)
target_link_libraries(fit PRIVATE Eigen3::Eigen)
