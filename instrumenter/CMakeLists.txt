ct_add_component(ct_instrumenter ct_formats clang-cpp)

# ct-cc starts once for each source, and loading the shared Clang and LLVM takes longer than
# compiling a small one. With their archives ahead of them, the linker drops both.
option(CT_STATIC_CLANG "Link Clang into ct-cc, which then starts sooner" ${is_release})
if(CT_STATIC_CLANG)
  ct_find_llvm_archives(llvm_archives)
  target_link_libraries(ct-cc PRIVATE ct_formats ${llvm_archives} z -l:libzstd.so.1)
  target_link_options(ct-cc PRIVATE -no-pie LINKER:--as-needed,--gc-sections)
endif()
