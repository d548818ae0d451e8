# CPack reads this once for each generator.
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
  set(CPACK_INSTALL_CMAKE_PROJECTS "${build};ct-instrument;Unspecified;/"
                                   "${build};ct-instrument;portable;/")
endif()
