cmake_minimum_required(VERSION 3.25)
# Ahead of project(), which would choose -O3.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a Release build")
project(ct-instrument VERSION 0.1.0 LANGUAGES C CXX)

find_package(GTest QUIET)
option(CT_BUILD_TESTS "Build the unit tests" ${GTest_FOUND})
option(CT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

string(COMPARE EQUAL "${CMAKE_BUILD_TYPE}" Release is_release)
option(CT_UNITY_BUILD "Compile each folder as one unit: a first build is quicker" ${is_release})
option(CT_ARCHIVE "Link the tools again, for a .tar.gz that needs no LLVM installed" ${is_release})

include(cmake/HostCode.cmake)

add_subdirectory(formats)
add_subdirectory(instrumenter)
add_subdirectory(analyzer)
include(cmake/Packaging.cmake)
if(CT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unittests)
endif()
