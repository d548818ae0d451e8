ct_add_component(ct_instrumenter ct_formats clang-cpp)

# ct-cc starts once for each source, and loading the shared Clang and LLVM takes longer than
# compiling a small one. With their archives ahead of them, the linker drops both.
option(CT_STATIC_CLANG "Link Clang into ct-cc, which then starts sooner" ${is_release})
if(CT_STATIC_CLANG)
  ct_find_llvm_archives(llvm_archives)
  # A shared libstdc++ has every one of Clang's vtables relocated at each start.
  find_library(CT_yaml-cpp_ARCHIVE libyaml-cpp.a)
  if(CT_yaml-cpp_ARCHIVE)
    list(APPEND llvm_archives "${CT_yaml-cpp_ARCHIVE}")
    target_link_options(ct-cc PRIVATE -static-libstdc++)
    install(FILES /usr/share/doc/libyaml-cpp-dev/copyright DESTINATION share/doc/ct-instrument
            RENAME copyright.yaml-cpp COMPONENT tools OPTIONAL)
  endif()
  target_link_libraries(ct-cc PRIVATE ct_formats ${llvm_archives} z -l:libzstd.so.1)
  target_link_options(ct-cc PRIVATE -no-pie LINKER:--as-needed,--gc-sections)
endif()
