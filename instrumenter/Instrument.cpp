#include "instrumenter/Instrument.h"
