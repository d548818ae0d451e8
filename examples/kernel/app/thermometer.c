/* Three tasks: one samples a sensor, one smooths the samples, and one tests memory in between.
   The filter has a bug for the reports to find. */
#include "board.h"
#include "ct.h"
#include "kernel.h"

enum { SAMPLES = 24, WINDOW = 4, COLDEST = -400, HOTTEST = 1250 };

struct sample {
  int tenths_of_degree;
  unsigned number;
};

static struct queue samples;
static int smoothed;

/* The thirteenth reading is a glitch. */
static int read_sensor(unsigned number) { return number == 13 ? 4095 : 215 + (int)(number % 5); }

static void sensor_task(void *unused) {
  (void)unused;
  for (unsigned number = 1; number <= SAMPLES; number++) {
    struct sample *sample = _mem_alloc(sizeof *sample); /* leaks */
    if (!sample)
      continue;
    sample->number = number;
    sample->tenths_of_degree = read_sensor(number);
    if (!queue_send(&samples, sample))
      _mem_free(sample);
    task_sleep(1);
  }
  queue_send(&samples, NULL);
}

static int is_plausible(const struct sample *sample) {
  return sample->tenths_of_degree >= COLDEST && sample->tenths_of_degree <= HOTTEST;
}

static int moving_average(int value) {
  static int window[WINDOW];
  static unsigned seen;
  window[seen++ % WINDOW] = value;
  int count = seen < WINDOW ? (int)seen : WINDOW, sum = 0;
  for (int i = 0; i < count; i++)
    sum += window[i];
  return sum / count;
}

static void filter_task(void *unused) {
  (void)unused;
  struct sample *sample;
  while ((sample = queue_receive(&samples)) != NULL) {
    if (!is_plausible(sample))
      continue; /* the bug: the sample is not freed */
    smoothed = moving_average(sample->tenths_of_degree);
    _mem_free(sample);
  }
}

static int holds_pattern(volatile unsigned char *bytes, size_t size, unsigned pattern) {
  for (size_t i = 0; i < size; i++)
    bytes[i] = (unsigned char)(pattern + i);
  for (size_t i = 0; i < size; i++)
    if (bytes[i] != (unsigned char)(pattern + i))
      return 0;
  return 1;
}

/* Tests the largest block that it can get. */
static void memory_test_task(void *unused) {
  (void)unused;
  size_t size = 2048;
  unsigned char *block;
  while (!(block = _mem_alloc(size))) /* fails */
    size /= 2;
  for (unsigned pattern = 0; pattern < 64; pattern++)
    if (!holds_pattern(block, size, pattern))
      board_print("memory is faulty\n");
  _mem_free(block);
}

int main(void) {
  task_create("sensor", 3, sensor_task, NULL);
  task_create("filter", 2, filter_task, NULL);
  task_create("memory_test", 1, memory_test_task, NULL);
  kernel_run();
  ct_dump(board_sink, NULL);
  return smoothed == 217 ? 0 : 1;
}
