INCLUDE = ../../pass-api/abi/include
CFLAGS ?= -O2 -Wall -Wextra

libstack-limit.so: stack-limit.c $(INCLUDE)/passmill.h $(INCLUDE)/passmill_abi.h
	$(CC) -std=c99 $(CFLAGS) -I$(INCLUDE) -shared -fPIC -o $@ $<
