# Firmware that knows nothing of the tools. Give it CC, CPU, FLASH and RAM.
SOURCES = main.c
CFLAGS = $(CPU) -Os -g -ffunction-sections -fdata-sections $(EXTRA)
OBJECTS = start.o done.o $(addsuffix .o,$(basename $(SOURCES)))

app.elf: $(OBJECTS)
	$(CC) $(CFLAGS) -nostdlib -Wl,--gc-sections,--defsym=flash=$(FLASH),--defsym=ram=$(RAM) \
	  -Tfirmware.ld $(OBJECTS) -lgcc -o $@

%.o: %.cpp
	$(CC) $(CFLAGS) -fno-exceptions -c $<
