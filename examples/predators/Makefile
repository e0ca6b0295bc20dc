# Builds in the current folder, so `make -f` works from any other.
ADJOIN ?= adjoin
CFLAGS ?= -O2 -Wall -Wextra
VPATH := $(dir $(lastword $(MAKEFILE_LIST)))

fit: fit.c model.c model_jac.c
	$(CC) $(CFLAGS) $(shell $(ADJOIN) -cflags) $^ $(shell $(ADJOIN) -libs) \
	    $(shell pkg-config --cflags --libs cminpack) -o $@

model_jac.c: model.c
	$(ADJOIN) -jacobian -head 'stray(residuals[2*samples])/(parameters[6])' -O . $<
