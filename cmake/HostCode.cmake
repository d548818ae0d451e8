# Dependencies and settings of the code that runs on the host.

# The newer reads more of what today's compilers accept. LLVM_DIR chooses another.
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22 /usr/lib/llvm-19)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "${LLVM_DIR} is LLVM ${LLVM_VERSION}; install 19 or later, or set LLVM_DIR")
endif()
# Anywhere but beside LLVM's package, an older Clang may be found first.
find_package(Clang REQUIRED CONFIG PATHS "${LLVM_LIBRARY_DIR}/cmake/clang" NO_DEFAULT_PATH)
find_package(yaml-cpp REQUIRED)
find_package(Threads REQUIRED)

add_library(ct_host INTERFACE)
target_include_directories(ct_host INTERFACE "${PROJECT_SOURCE_DIR}")
# LLVM's folder may also hold libc++'s cxxabi.h, which would hide that of the library in use.
set(llvm_headers "${PROJECT_BINARY_DIR}/llvm-headers")
file(MAKE_DIRECTORY "${llvm_headers}")
foreach(folder llvm llvm-c clang clang-c)
  file(CREATE_LINK "${LLVM_INCLUDE_DIR}/${folder}" "${llvm_headers}/${folder}" SYMBOLIC)
endforeach()
target_include_directories(ct_host SYSTEM INTERFACE "${llvm_headers}")
target_compile_definitions(ct_host INTERFACE CT_VERSION="${PROJECT_VERSION}")
target_compile_options(ct_host INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                       $<$<BOOL:${CT_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(ct_host INTERFACE LLVM Threads::Threads)

# The static libraries that can take the place of the shared Clang and LLVM, in the linker's order.
function(ct_find_llvm_archives result)
  set(clang Tooling Frontend Driver Parse Serialization Sema APINotes Analysis ASTMatchers Edit AST
            Lex Basic Support)
  set(llvm frontendopenmp frontendhlsl frontenddriver windowsdriver option profiledata object
           demangle symbolize)
  if(LLVM_VERSION_MAJOR GREATER_EQUAL 22)
    list(APPEND llvm plugins)
    list(INSERT clang 3 Options)
    list(INSERT clang 7 AnalysisLifetimeSafety)
  endif()
  list(TRANSFORM clang REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
  execute_process(COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-config" --link-static --libfiles ${llvm}
                  OUTPUT_VARIABLE llvm COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(llvm UNIX_COMMAND "${llvm}")
  set(${result} ${clang} ${llvm} PARENT_SCOPE)
endfunction()

# Most of a file's compile and lint time goes into LLVM's headers, so with CT_UNITY_BUILD the
# sources of one folder are compiled together.
function(ct_join_folders target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${folder}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CT_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  if(CT_UNITY_BUILD)
    # GCC takes the joined files for headers.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endif()
endfunction()

# Makes a library of the sources under the current folder, and a tool of each tools/NAME.cpp.
function(ct_add_component name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB tools CONFIGURE_DEPENDS tools/*.cpp)
  list(REMOVE_ITEM sources "" ${tools})
  add_library(${name} STATIC ${sources})
  ct_join_folders(${name})
  target_link_libraries(${name} PUBLIC ct_host ${ARGN})
  foreach(source IN LISTS tools)
    cmake_path(GET source STEM tool)
    add_executable(${tool} "${source}")
    target_link_libraries(${tool} PRIVATE ${name})
    set_target_properties(${tool} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${tool} DESTINATION bin COMPONENT tools)
  endforeach()
endfunction()
