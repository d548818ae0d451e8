# make -f .../examples/crash/Makefile, with the tools on PATH, builds here, runs and reports.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
BOARD := $(HERE)../board
RUNTIME := $(HERE)../../runtime

QEMU ?= qemu-system-arm
TARGET_CC := arm-none-eabi-gcc
TARGET_FLAGS := -mcpu=cortex-m3 -mthumb -Os -g -ffreestanding -funwind-tables -ffunction-sections \
  -I$(BOARD) -I$(RUNTIME)/include -I$(RUNTIME)/ports/cortex-m -DTAG_DEST=CT_DEVICE_DRV \
  -DCT_FLIGHT_RECORDER=1 -DCT_BACKTRACES -DCT_UNWIND_TABLES -DCT_NO_EXCEPTIONS
PLAIN := $(HERE)system.c $(BOARD)/board.c $(BOARD)/mps2-an385.c \
  $(filter-out $(RUNTIME)/src/ct_malloc%,$(wildcard $(RUNTIME)/src/*.c))

.PHONY: report
report: crash.ctc
	ct-report trace --elf crash.elf crash.ctc

crash.ctc: crash.elf
	$(QEMU) -M mps2-an385 -display none -monitor none -nic none -serial file:$@ \
	  -semihosting-config enable=on,target=native -kernel $<; test $$? = 3

crash.elf: parser.o $(PLAIN)
	$(TARGET_CC) $(TARGET_FLAGS) -nostdlib -Wl,--gc-sections -L$(BOARD) -L$(RUNTIME)/ld \
	  -Tmps2-an385.ld $^ -o $@

parser.o: $(HERE)parser.c
	ct-cc --calls $(TARGET_CC) $(TARGET_FLAGS) -c $< -o $@
