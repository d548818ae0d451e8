# What the tools need beside them, `cmake --install`, and the packages.

include(CMakePackageConfigHelpers)

# The tools look in ../share/ct-instrument, so the build folder is laid out as an installation is.
set(data share/ct-instrument)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${data}/cmake")
foreach(folder runtime wrapmaps)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/${data}/${folder}"
       SYMBOLIC)
endforeach()
configure_file(cmake/package/ct-instrument-config.cmake "${data}/cmake/" COPYONLY)
write_basic_package_version_file("${data}/cmake/ct-instrument-config-version.cmake"
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

# The cases stand apart, as ct-cc puts no probe into its own folder. The manual's page is with them,
# as a small system may leave share/doc out.
set(selfcheck share/ct-selfcheck)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${selfcheck}")
foreach(path unittests/cases docs/coverage.md)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${path}" "${PROJECT_BINARY_DIR}/${selfcheck}/${name}"
       SYMBOLIC)
endforeach()
install(DIRECTORY unittests/cases DESTINATION "${selfcheck}")
install(FILES docs/coverage.md DESTINATION "${selfcheck}")

install(DIRECTORY runtime wrapmaps "${PROJECT_BINARY_DIR}/${data}/cmake" DESTINATION "${data}")
install(DIRECTORY docs DESTINATION share/doc/ct-instrument)
install(FILES README.md DESTINATION share/doc/ct-instrument OPTIONAL)
install(FILES LICENSE DESTINATION share/doc/ct-instrument RENAME copyright)
# ct-report holds these libraries.
foreach(library d3 pako prismjs)
  install(FILES /usr/share/doc/node-${library}/copyright DESTINATION share/doc/ct-instrument
          RENAME copyright.${library} OPTIONAL)
endforeach()
foreach(tool ct-cc ct-instrument ct-report ct-selfcheck ct-server)
  install(FILES cmake/package/completion.bash DESTINATION share/bash-completion/completions
          RENAME ${tool})
endforeach()

set(CPACK_GENERATOR DEB)
if(CT_ARCHIVE)
  include(cmake/Archive.cmake)
endif()
set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_SOURCE_DIR}/cmake/PackageContents.cmake")
set(CPACK_SYSTEM_NAME "linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The ct-instrument project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Coverage, memory and RTOS tracing for C and C++ firmware")
set(CPACK_PACKAGE_DESCRIPTION "Instruments source for your own compiler, and reports on its runs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
