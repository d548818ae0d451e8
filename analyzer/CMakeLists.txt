ct_add_component(ct_analyzer ct_formats)
include(html/Page.cmake)
