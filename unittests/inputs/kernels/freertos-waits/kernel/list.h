#ifndef LIST_H
#define LIST_H

#include "FreeRTOS.h"

#define listLIST_IS_EMPTY(list) (!(list)->head)
#define listGET_OWNER_OF_HEAD_ENTRY(list) ((list)->head)
#define listLIST_ITEM_CONTAINER(item) ((item)->list)

#endif
