# Joins page/ and the libraries that it uses into one page, which is built into ct-report.
# Included, this adds the build step; run with -P, it is that step.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  set(CT_NODE_MODULES /usr/share/nodejs CACHE PATH "The folder that holds d3 (version 5), pako and prismjs")
endif()
set(page "${CMAKE_CURRENT_LIST_DIR}/page")
set(libraries d3/dist/d3 pako/dist/pako_inflate prismjs/components/prism-core
              prismjs/components/prism-clike prismjs/components/prism-c prismjs/components/prism-cpp)
list(TRANSFORM libraries REPLACE "(.+)" "${CT_NODE_MODULES}/\\1.min.js")
set(scripts data place elements keyboard table summary files exemptions decisions source memory
            stacks lanes load timeline-rows timeline-picture timeline-chart timeline responses
            waits profile gaps provenance paper main)
list(TRANSFORM scripts REPLACE "(.+)" "${page}/\\1.js")
set(styles "${page}/report.css" "${page}/views.css" "${page}/paper.css")

if(NOT CMAKE_SCRIPT_MODE_FILE)
  foreach(library IN LISTS libraries)
    if(NOT EXISTS "${library}")
      message(FATAL_ERROR "${library} is missing; install node-d3, node-pako and node-prismjs "
                          "(scripts/setup.sh does), or set CT_NODE_MODULES")
    endif()
  endforeach()
  set(output "${CMAKE_CURRENT_BINARY_DIR}/ReportPage.inc")
  add_custom_command(OUTPUT "${output}" COMMENT "Joining the HTML report's page" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DCT_NODE_MODULES=${CT_NODE_MODULES}" "-Doutput=${output}"
            -P "${CMAKE_CURRENT_LIST_FILE}"
    DEPENDS "${CMAKE_CURRENT_LIST_FILE}" "${page}/report.html" ${styles} ${libraries} ${scripts})
  target_sources(ct_analyzer PRIVATE "${output}")
  set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/HtmlReport.cpp" PROPERTIES
                              INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
  return()
endif()

cmake_minimum_required(VERSION 3.25)
file(READ "${page}/report.html" html)
foreach(part styles libraries scripts)
  set(text "")
  foreach(path IN LISTS ${part})
    file(READ "${path}" content)
    string(APPEND text "${content}\n")
  endforeach()
  string(REPLACE "/* ${part} */" "${text}" html "${html}")
endforeach()
file(WRITE "${output}" "R\"ct_page(${html})ct_page\"\n")
