/* How hooks and allocator wrappers send tags. TAG_DEST says where a tag goes:

     not set        ct_port[0] (control) and ct_port[1] (data), for a probe that watches the bus
     TAG_TO_PTR     through ct_ctrl_port and ct_data_port
     PCI_DRV        the same; a driver hands its mapping to ct_map_ports
     CT_DEVICE_DRV  ctTag and ctDataTag: the software probe, or your own

   Give the runtime and every file that includes this one the same setting. */
#ifndef CT_RTOS_H
#define CT_RTOS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long _ct_tag_t;

/* An error code that no RTOS uses as a status of its own. */
#ifndef NOT_ENOUGH_MEMORY
#define NOT_ENOUGH_MEMORY 0x4f4f4dL
#endif

#ifndef TAG_TO_PTR
#define TAG_TO_PTR 1
#endif
#ifndef PCI_DRV
#define PCI_DRV 2
#endif
#ifndef CT_DEVICE_DRV
#define CT_DEVICE_DRV 3
#endif

extern volatile _ct_tag_t ct_port[2];

/* These point into ct_port until they are set. */
extern volatile _ct_tag_t *ct_ctrl_port;
extern volatile _ct_tag_t *ct_data_port;

/* `ports` is the control port; the data port is the word after it. */
void ct_map_ports(volatile void *ports);

void ctTag(_ct_tag_t tag);
void ctDataTag(_ct_tag_t value);

#if !defined(TAG_DEST)
#define __ct_ctrl_tag__(v) ((void)(ct_port[0] = (_ct_tag_t)(v)))
#define __ct_data_tag__(v) ((void)(ct_port[1] = (_ct_tag_t)(v)))
#elif TAG_DEST == TAG_TO_PTR || TAG_DEST == PCI_DRV
#define __ct_ctrl_tag__(v) ((void)(*ct_ctrl_port = (_ct_tag_t)(v)))
#define __ct_data_tag__(v) ((void)(*ct_data_port = (_ct_tag_t)(v)))
#elif TAG_DEST == CT_DEVICE_DRV
#define __ct_ctrl_tag__(v) ctTag((_ct_tag_t)(v))
#define __ct_data_tag__(v) ctDataTag((_ct_tag_t)(v))
#else
#error "TAG_DEST must be TAG_TO_PTR, PCI_DRV or CT_DEVICE_DRV, or not be set"
#endif

/* On a port that cores share, the runtime says which of them a tag is from. */
#if defined(CT_CORES) && !defined(CT_BUS_C)
#if CT_CORES > 1
void ct_core_ctrl_tag(_ct_tag_t tag);
void ct_core_data_tag(_ct_tag_t value);
#undef __ct_ctrl_tag__
#undef __ct_data_tag__
#define __ct_ctrl_tag__(v) ct_core_ctrl_tag((_ct_tag_t)(v))
#define __ct_data_tag__(v) ct_core_data_tag((_ct_tag_t)(v))
#endif
#endif

#ifdef __cplusplus
}
#endif

#endif
