find_package(GTest REQUIRED)

# One test program for each component, from the folder of the same name.
foreach(component formats instrumenter analyzer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${component}/*.cpp)
  if(sources)
    add_executable(${component}-tests ${sources})
    target_link_libraries(${component}-tests PRIVATE ct_${component} GTest::gmock_main GTest::gmock)
    target_compile_definitions(${component}-tests PRIVATE CT_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
    set_target_properties(${component}-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
    add_test(NAME ${component} COMMAND ${component}-tests)
  endif()
endforeach()
