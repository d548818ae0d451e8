#include <zephyr/kernel.h>

static struct k_thread first, second;

int main(void) {
  kernel_create(&first);
  kernel_name(&first, "main");
  kernel_switch(&first);
  kernel_create(&second);
  kernel_switch(&second);
  kernel_name(&second, "late");
  k_malloc(24); /* leaks */
  kernel_abort(&second);
  kernel_switch(&first);
  kernel_create(&second);
  kernel_name(&second, "again");
  return 0;
}
