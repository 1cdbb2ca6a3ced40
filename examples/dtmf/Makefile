PYCC ?= pycc
CFLAGS ?= -std=c99 -O2 -Wall -Wextra -Werror

build/dtmf: main.c build/libtones.so
	$(CC) $(CFLAGS) -Ibuild main.c -Lbuild -ltones -Wl,-rpath,'$$ORIGIN' -o $@

build/libtones.so: tones.py pycc.toml
	"$(PYCC)" build
