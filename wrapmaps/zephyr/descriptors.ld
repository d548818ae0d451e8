/* Zephyr has the linker warn of each section that its script does not name. */
.ct_descriptors 0 (INFO) : { *(.ct_descriptors) }
