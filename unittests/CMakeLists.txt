find_package(GTest REQUIRED)

# One test program for each component, from the folder of the same name.
foreach(component formats instrumenter analyzer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${component}/*.cpp)
  if(sources)
    add_executable(${component}-tests ${sources})
    ct_join_folders(${component}-tests)
    # Optimising GoogleTest's macros takes longer than running the tests.
    target_compile_options(${component}-tests PRIVATE -O0)
    target_link_libraries(${component}-tests PRIVATE ct_${component} GTest::gmock_main GTest::gmock)
    target_compile_definitions(${component}-tests PRIVATE CT_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
    set_target_properties(${component}-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
    add_test(NAME ${component} COMMAND ${component}-tests)
  endif()
endforeach()

# The bare-metal runtime, built for the host, makes the captures that formats-tests reads.
function(ct_add_scripted_target name)
  set(sources counters driver dump frame hooks names objects recorder text waits)
  list(TRANSFORM sources REPLACE ".+" "../runtime/src/ct_\\0.c")
  add_executable(${name} runtime/scripted_target.c ${sources})
  target_include_directories(${name} PRIVATE ../runtime/include ../runtime/ports/generic)
  target_compile_definitions(${name} PRIVATE TAG_DEST=CT_DEVICE_DRV CT_UNIT_TABLE
                             CT_CLOCK=CT_CLOCK_USER CT_CLOCK_HZ=1000 CT_BUFFER_BYTES=2048 ${ARGN})
  # As on a target, counters are at the same address in each run.
  target_link_options(${name} PRIVATE -no-pie)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  add_dependencies(formats-tests ${name})
endfunction()
ct_add_scripted_target(scripted-target)
ct_add_scripted_target(scripted-flight-recorder CT_FLIGHT_RECORDER=1 CT_KEPT_NAMES=3)
ct_add_scripted_target(scripted-narrow-clock CT_CLOCK_BITS=16)
target_compile_definitions(formats-tests PRIVATE CT_TARGETS_DIR="${CMAKE_CURRENT_BINARY_DIR}")
