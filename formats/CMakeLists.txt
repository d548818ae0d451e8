ct_add_component(ct_formats yaml-cpp)
