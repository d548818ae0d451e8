ct_add_component(ct_analyzer ct_formats)
include(html/Page.cmake)

# Each view has a Command and a run of its own.
file(GLOB views views/*View.cpp)
set_source_files_properties(${views} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
