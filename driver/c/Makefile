# Builds the C library and installs it: `make`, then `make install PREFIX=DIR`.

PREFIX ?= /usr/local
CARGO ?= cargo
PROFILE ?= release
CARGO_TARGET_DIR ?= ../../target
# Where Cargo leaves the libraries. With `--target` in CARGOFLAGS, that is one folder deeper.
BUILT ?= $(CARGO_TARGET_DIR)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
SYSTEM ?= $(shell uname -s)

ifeq ($(SYSTEM),Darwin)
SUFFIX = dylib
SHARED = libpassmill.1.dylib
SYSTEM_LIBS = -liconv
else
SUFFIX = so
SHARED = libpassmill.so.1
SYSTEM_LIBS = -lpthread -ldl -lm
endif

VERSION = $(shell sed -n 's/^version = "\(.*\)"$$/\1/p' ../../Cargo.toml)
FILL = sed -e 's/@VERSION@/$(VERSION)/' -e 's/@SHARED@/$(SHARED)/' -e 's/@SYSTEM_LIBS@/$(SYSTEM_LIBS)/'
ROOT = $(DESTDIR)$(PREFIX)

.PHONY: all install

all:
	$(CARGO) build --locked --profile $(PROFILE) --target-dir "$(CARGO_TARGET_DIR)" $(CARGOFLAGS)

# It builds only if nothing is built, so that `sudo make install` needs no Cargo.
install:
	test -e "$(BUILT)/libpassmill_c.a" || $(MAKE) all
	install -d "$(ROOT)/include" "$(ROOT)/lib/pkgconfig" "$(ROOT)/lib/cmake/passmill"
	install -m 644 include/libpassmill.h "$(ROOT)/include"
	install -m 644 "$(BUILT)/libpassmill_c.a" "$(ROOT)/lib/libpassmill.a"
	install -m 755 "$(BUILT)/libpassmill_c.$(SUFFIX)" "$(ROOT)/lib/$(SHARED)"
	ln -sf $(SHARED) "$(ROOT)/lib/libpassmill.$(SUFFIX)"
	$(FILL) package/passmill.pc.in >"$(ROOT)/lib/pkgconfig/passmill.pc"
	$(FILL) package/passmill-config.cmake.in >"$(ROOT)/lib/cmake/passmill/passmill-config.cmake"
	$(FILL) package/passmill-config-version.cmake.in >"$(ROOT)/lib/cmake/passmill/passmill-config-version.cmake"
