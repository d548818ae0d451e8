# The Zephyr module: every compile goes through ct-cc, which measures the application's own files.
if(NOT CONFIG_CT_INSTRUMENT)
  return()
endif()

get_filename_component(ct_data "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
find_program(CT_CC ct-cc HINTS "${ct_data}/../../bin" REQUIRED)

if(CONFIG_CPU_CORTEX_M)
  set(CT_PORT "${ct_data}/runtime/ports/cortex-m" CACHE PATH "The folder of ct_port.h")
elseif(CONFIG_RISCV)
  set(CT_PORT "${ct_data}/runtime/ports/riscv" CACHE PATH "The folder of ct_port.h")
elseif(NOT CT_PORT)
  message(FATAL_ERROR "ct-instrument has ports for Cortex-M and RISC-V. For this processor, "
                      "set CT_PORT to a folder with your own ct_port.h")
endif()

if(CONFIG_USERSPACE)
  message(WARNING "ct-instrument: a user thread faults at its first probe unless the counters lie in "
                  "a partition of its domain; see \"User threads\" in zephyr.md")
endif()

if(CONFIG_CT_INSTRUMENT_WAITS)
  set(ct_waits --waits)
endif()
# Zephyr's own launcher is ccache, which would not notice a change of ct.yaml.
set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE
             "\"${CT_CC}\" --map=zephyr ${ct_waits} \"--db=${CMAKE_BINARY_DIR}/.ct\" \
\"--include=${APPLICATION_SOURCE_DIR}\" \"--exclude=${CMAKE_BINARY_DIR}\"")

zephyr_include_directories("${ct_data}/runtime/include" "${CT_PORT}")
zephyr_compile_definitions(TAG_DEST=CT_DEVICE_DRV)
zephyr_linker_sources(SECTIONS descriptors.ld)

zephyr_library_named(ct_instrument)
file(GLOB ct_sources "${ct_data}/runtime/src/*.c")
zephyr_library_sources(ct_zephyr.c ${ct_sources})
zephyr_library_sources_ifdef(CONFIG_CPP "${ct_data}/runtime/src/ct_mem.cxx")
zephyr_library_compile_definitions(CT_BUFFER_BYTES=${CONFIG_CT_INSTRUMENT_BUFFER_BYTES})
if(CONFIG_CT_INSTRUMENT_CLOCK)
  zephyr_library_compile_definitions(CT_CLOCK=CT_CLOCK_USER
                                     CT_CLOCK_HZ=${CONFIG_SYS_CLOCK_HW_CYCLES_PER_SEC})
  if(CONFIG_CORTEX_M_SYSTICK)
    zephyr_library_compile_definitions(CT_CLOCK_STOPS_IN_HALT=1)
  endif()
endif()
