cmake_minimum_required(VERSION 3.25)
project(ct-instrument VERSION 0.1.0 LANGUAGES C CXX)

option(CT_BUILD_TESTS "Build the unit tests" ON)
option(CT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "" FORCE)
endif()

include(cmake/HostCode.cmake)

# The tools look for these in ../share/ct-instrument, installed or not.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/ct-instrument")
foreach(folder runtime wrapmaps)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}"
       "${PROJECT_BINARY_DIR}/share/ct-instrument/${folder}" SYMBOLIC)
endforeach()

add_subdirectory(formats)
add_subdirectory(instrumenter)
add_subdirectory(analyzer)
if(CT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unittests)
endif()
