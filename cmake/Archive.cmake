# The .tar.gz: each tool linked again, to need of the system only glibc 2.34 and libgcc_s.
# No library is bundled, so there is no search path to set, or to leak into a compiler.

set(archive_libraries "")
foreach(library yaml-cpp z zstd)
  find_library(CT_${library}_ARCHIVE lib${library}.a)
  if(NOT CT_${library}_ARCHIVE)
    message(WARNING "There is no lib${library}.a, so cpack will make no .tar.gz. "
                    "Run scripts/setup.sh build, or set CT_ARCHIVE=OFF.")
    return()
  endif()
  list(APPEND archive_libraries "${CT_${library}_ARCHIVE}")
endforeach()
ct_find_llvm_archives(llvm_archives)

add_library(ct_older_glibc OBJECT cmake/OlderGlibc.cpp)
target_link_libraries(ct_older_glibc PRIVATE ct_host)

function(ct_add_to_archive tool component)
  add_executable(${tool}-portable $<TARGET_OBJECTS:${tool}> $<TARGET_OBJECTS:ct_older_glibc>)
  # As files, since the targets would bring their shared libraries along.
  target_link_libraries(${tool}-portable PRIVATE $<TARGET_FILE:${component}>
                        $<TARGET_FILE:ct_formats> ${llvm_archives} ${archive_libraries}
                        Threads::Threads)
  add_dependencies(${tool}-portable ${tool})
  # The static libgcc would need glibc 2.35.
  target_link_options(${tool}-portable PRIVATE -s -no-pie -static-libstdc++ -shared-libgcc
                      LINKER:--as-needed,--gc-sections,--wrap=arc4random)
  set_target_properties(${tool}-portable PROPERTIES LINKER_LANGUAGE CXX
                        RUNTIME_OUTPUT_DIRECTORY portable SKIP_BUILD_RPATH ON)
  install(PROGRAMS $<TARGET_FILE:${tool}-portable> DESTINATION bin RENAME ${tool}
          COMPONENT portable EXCLUDE_FROM_ALL)
endfunction()
ct_add_to_archive(ct-cc ct_instrumenter)
ct_add_to_archive(ct-instrument ct_instrumenter)
ct_add_to_archive(ct-report ct_analyzer)
ct_add_to_archive(ct-selfcheck ct_analyzer)
ct_add_to_archive(ct-server ct_analyzer)

# The licences of what is linked in, and the common texts that they refer to.
set(licences DESTINATION share/doc/ct-instrument COMPONENT portable EXCLUDE_FROM_ALL)
foreach(package llvm-${LLVM_VERSION_MAJOR}-dev libclang-${LLVM_VERSION_MAJOR}-dev libyaml-cpp-dev
                zlib1g-dev libzstd-dev libstdc++6)
  string(REGEX REPLACE "^lib|(1g|-[0-9]+)?-dev$|6$" "" name ${package})
  file(REAL_PATH /usr/share/doc/${package}/copyright copyright)
  install(FILES "${copyright}" ${licences} RENAME copyright.${name})
endforeach()
install(FILES /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/GPL-3 ${licences})

list(APPEND CPACK_GENERATOR TGZ)
