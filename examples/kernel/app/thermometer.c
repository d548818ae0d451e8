/* Three tasks: one samples a sensor, one smooths the samples and draws them, and one tests memory
   in between. The sensor and that memory share a bus.

   There are two bugs for the reports to find. The filter leaks. And while it draws, the memory test
   cannot run to free the bus, so the sensor waits for a task that is less urgent than itself. */
#include "board.h"
#include "ct.h"
#include "kernel.h"

enum { SAMPLES = 24, WINDOW = 4, COLDEST = -400, HOTTEST = 1250 };
enum { SAMPLES_PER_DRAWING = 8, COLUMNS = 160, ROWS = 128, BUS_TIMEOUT = 10 };

struct sample {
  int tenths_of_degree;
  unsigned number;
};

static struct queue samples;
static struct mutex spi_bus;
static int smoothed;
static volatile unsigned char display_data;

enum { NO_READING = 4095 };

/* The thirteenth reading is a glitch. */
static int read_sensor(unsigned number) {
  if (!mutex_lock(&spi_bus, BUS_TIMEOUT)) /* waits too long */
    return NO_READING;
  int reading = number == 13 ? NO_READING : 215 + (int)(number % 5);
  mutex_unlock(&spi_bus);
  return reading;
}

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

static void draw_bar(int tenths_of_degree) {
  task_sleep(1); /* for the display to wake up */
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++)
      display_data = column < tenths_of_degree / 4 && row % 8 != 0;
}

static void filter_task(void *unused) {
  (void)unused;
  struct sample *sample;
  while ((sample = queue_receive(&samples)) != NULL) {
    if (!is_plausible(sample))
      continue; /* the bug: the sample is not freed */
    smoothed = moving_average(sample->tenths_of_degree);
    if (sample->number % SAMPLES_PER_DRAWING == 0)
      draw_bar(smoothed);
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
  for (unsigned pattern = 0; pattern < 64; pattern++) {
    mutex_lock(&spi_bus, WAIT_FOREVER); /* holds the bus */
    if (!holds_pattern(block, size, pattern))
      board_print("memory is faulty\n");
    mutex_unlock(&spi_bus);
  }
  _mem_free(block);
}

int main(void) {
  queue_name(&samples, "samples");
  mutex_name(&spi_bus, "spi_bus");
  task_create("sensor", 3, sensor_task, NULL);
  task_create("filter", 2, filter_task, NULL);
  task_create("memory_test", 1, memory_test_task, NULL);
  kernel_run();
  ct_dump(board_sink, NULL);
  return smoothed == 217 ? 0 : 1;
}
