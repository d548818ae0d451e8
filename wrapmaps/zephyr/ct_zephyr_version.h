/* What moved between Zephyr's releases. */
#ifndef CT_ZEPHYR_VERSION_H
#define CT_ZEPHYR_VERSION_H

#if __has_include(<zephyr/version.h>)
#include <zephyr/version.h>
#else
#include <version.h>
#endif

#if KERNEL_VERSION_NUMBER >= 0x030500
#define CT_ZEPHYR_BLOCK_SIZE(slab) ((slab)->info.block_size)
#else
#define CT_ZEPHYR_BLOCK_SIZE(slab) ((slab)->block_size)
#endif

#endif
