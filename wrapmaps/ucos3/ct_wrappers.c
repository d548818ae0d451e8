/* Generated from allocators.yaml by ct-instrument; edit that file instead. */
/* clang-format off */
#include "os.h"

#include "ct_hooks.h"

#if OS_CFG_MEM_EN > 0
void *(OSMemGet)(OS_MEM *partition, OS_ERR *status);
void *ct_rtos_OSMemGet(OS_MEM *partition, OS_ERR *status, _ct_tag_t ct_tag);
void *ct_rtos_OSMemGet(OS_MEM *partition, OS_ERR *status, _ct_tag_t ct_tag) {
  void *result;
  result = (OSMemGet)(partition, status);
  if (result == 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(status ? *status : 0), 0, (_ct_tag_t)(partition ? partition->BlkSize : 0));
  else
    ct_allocated(ct_tag, (_ct_tag_t)partition, (const void *)result, (_ct_tag_t)(partition ? partition->BlkSize : 0));
  return result;
}
#endif

#if OS_CFG_MEM_EN > 0
void (OSMemPut)(OS_MEM *partition, void *block, OS_ERR *status);
void ct_rtos_OSMemPut(OS_MEM *partition, void *block, OS_ERR *status, _ct_tag_t ct_tag);
void ct_rtos_OSMemPut(OS_MEM *partition, void *block, OS_ERR *status, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, (_ct_tag_t)partition, (const void *)block);
  (OSMemPut)(partition, block, status);
  if (status && *status != OS_ERR_NONE)
    ct_memory_error(ct_tag, (_ct_tag_t)(*status), (const void *)block, 0);
}
#endif
