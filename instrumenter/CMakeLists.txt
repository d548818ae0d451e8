ct_add_component(ct_instrumenter ct_formats clang-cpp)
