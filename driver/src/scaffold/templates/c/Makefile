CFLAGS ?= -O2 -g -Wall -Wextra
PASSMILL ?= passmill
LIBRARY = {{library}}

$(LIBRARY): $(wildcard *.c *.h sdk/*.h)
	$(CC) -std=c99 $(CFLAGS) -Isdk -shared -fPIC -fvisibility=hidden $(LDFLAGS) -o $@ $(filter %.c,$^)

test: $(LIBRARY)
	$(PASSMILL) test tests

clean:
	rm -f $(LIBRARY)

.PHONY: test clean
