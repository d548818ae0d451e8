include: os.h
errors:
  22202: OS_ERR_MEM_FULL
  22206: OS_ERR_MEM_INVALID_P_BLK
  22207: OS_ERR_MEM_INVALID_P_MEM
  22210: OS_ERR_MEM_NO_FREE_BLKS
  24004: OS_ERR_OBJ_TYPE
functions:
  - allocate: void *OSMemGet(OS_MEM *partition, OS_ERR *status)
    size: "partition ? partition->BlkSize : 0"
    pool: partition
    fails: result == 0
    error: "status ? *status : 0"
    if: OS_CFG_MEM_EN > 0
  - free: void OSMemPut(OS_MEM *partition, void *block, OS_ERR *status)
    block: block
    pool: partition
    fails: status && *status != OS_ERR_NONE
    error: "*status"
    if: OS_CFG_MEM_EN > 0

blocking: [OSMutexPend, OSSemPend, OSQPend, OSFlagPend, OSTaskSemPend, OSTaskQPend, OSTimeDly,
           OSTimeDlyHMSM]
