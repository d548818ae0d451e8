# Builds the kernel and an application, instrumented, for QEMU's mps2-an385. The tools must be on
# PATH. `make run` leaves the capture in $(OUT)/run.ctc and the sites in $(OUT)/sites.
OUT = build
APP = app/thermometer.c
RUNTIME = ../../runtime
BOARD = ../board
QEMU ?= qemu-system-arm

CC = arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb
CT_FLAGS = --coverage=mcdc --probe=count --calls --waits --map $(OUT)/port/ctrtosnamewrap.map
KERNEL_CC = ct-cc --db $(OUT)/sites $(CT_FLAGS) $(CC)
APP_CC = $(KERNEL_CC)

# --waits defines CT_WAITS only for what ct-cc compiles.
HOOKS = -DKERNEL_HOOKS -DCT_WAITS=1
SECTIONS = -ffunction-sections -fdata-sections
CFLAGS = -Os -g -Wall -Wextra $(SECTIONS) -Ios -I$(BOARD) \
  -I$(RUNTIME)/include -DTAG_DEST=CT_DEVICE_DRV $(HOOKS)
RUNTIME_FLAGS = -I$(RUNTIME)/ports/cortex-m -DCT_BUFFER_BYTES=65536 \
  -DCT_CONFIG_FILE='"clock.h"' -I.
LDFLAGS = -nostartfiles -Wl,--gc-sections -L$(BOARD) -L$(RUNTIME)/ld -T$(BOARD)/mps2-an385.ld

KERNEL = $(OUT)/scheduler.o $(OUT)/queue.o $(OUT)/mutex.o $(OUT)/pool.o
# The context switch, the hooks, the wrappers, the board and the runtime are not instrumented.
PLAIN = os/cpu.c os/hooks.c $(OUT)/port/ct_wrappers.c $(BOARD)/board.c \
  $(BOARD)/mps2-an385.c $(filter-out $(wildcard $(RUNTIME)/src/ct_malloc*),$(wildcard $(RUNTIME)/src/*.c))
HEADERS = $(wildcard *.h os/*.h $(RUNTIME)/include/*.h $(RUNTIME)/src/*.h)

$(OUT)/app.elf: $(OUT)/app.o $(KERNEL) $(OUT)/plain.o
	$(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(OUT)/port/ct_wrappers.c: allocators.yaml
	ct-instrument --generate $< -o $(@D)

$(OUT)/app.o: $(APP) $(HEADERS) $(OUT)/port/ct_wrappers.c
	$(APP_CC) $(CFLAGS) -c $< -o $@

$(KERNEL): $(OUT)/%.o: os/%.c $(HEADERS) $(OUT)/port/ct_wrappers.c
	$(KERNEL_CC) $(CFLAGS) -c $< -o $@

$(OUT)/plain.o: $(PLAIN) $(HEADERS)
	$(CC) $(CFLAGS) $(RUNTIME_FLAGS) -r $(PLAIN) -o $@

# With -icount, an instruction takes a nanosecond, and every run is the same.
run: $(OUT)/app.elf
	timeout 60 $(QEMU) -M mps2-an385 -display none -monitor none -nic user,restrict=on \
	  -serial file:$(OUT)/run.ctc -semihosting-config enable=on,target=native \
	  -icount shift=0,sleep=off -kernel $<

.PHONY: run
