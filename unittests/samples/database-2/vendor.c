int vendor(void) { return 0; }
