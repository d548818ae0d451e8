ct_add_component(ct_instrumenter ct_formats clang-cpp)

# ct-cc starts once for each source, and loading the shared Clang and LLVM takes longer than
# compiling a small one. With their archives ahead of them, the linker drops both.
option(CT_STATIC_CLANG "Link Clang into ct-cc, which then starts sooner" ${is_release})
if(CT_STATIC_CLANG)
  set(clang_archives Tooling Frontend Driver Parse Serialization Sema APINotes Analysis ASTMatchers
                     Edit AST Lex Basic Support)
  if(LLVM_VERSION_MAJOR GREATER_EQUAL 22)
    list(INSERT clang_archives 3 Options)
    list(INSERT clang_archives 7 AnalysisLifetimeSafety)
  endif()
  list(TRANSFORM clang_archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
  execute_process(COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-config" --link-static --libfiles
                          frontendopenmp frontendhlsl frontenddriver windowsdriver option
                          profiledata object demangle
                  OUTPUT_VARIABLE llvm_archives COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(llvm_archives UNIX_COMMAND "${llvm_archives}")
  target_link_libraries(ct-cc PRIVATE ct_formats ${clang_archives} ${llvm_archives} z
                                      -l:libzstd.so.1)
  target_link_options(ct-cc PRIVATE -no-pie LINKER:--as-needed,--gc-sections)
endif()
