# CTest reads this before its list of tests. Each test that is added then gets its name in
# CT_TEST_NAME, also one that is discovered after the build.
if(COMMAND _ct_name_test)
  return()
endif()

function(_ct_name_test name)
  string(REPLACE ";" "\\;" value "${name}")
  set_tests_properties("${name}" PROPERTIES ENVIRONMENT "CT_TEST_NAME=${value}")
endfunction()

function(add_test)
  # ${ARGV} would split an argument at a semicolon, and drop an empty one.
  set(arguments "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE ${last})
    string(APPEND arguments " \"\${ARGV${index}}\"")
  endforeach()
  cmake_language(EVAL CODE "_add_test(${arguments})")
  _ct_name_test("${ARGV0}")
endfunction()
