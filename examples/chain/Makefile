# Builds in the current folder, so `make -f` works from any other.
ADJOIN ?= adjoin
CFLAGS ?= -O2 -Wall -Wextra
VPATH := $(dir $(lastword $(MAKEFILE_LIST)))

hang: hang.c model.c energy_jac.c stretches_jac.c lagrangian_hes.c
	$(CC) $(CFLAGS) $(shell $(ADJOIN) -cflags) $^ $(shell $(ADJOIN) -libs) \
	    $(shell pkg-config --cflags ipopt) -lipopt -o $@

energy_jac.c: model.c
	$(ADJOIN) -jacobian -head 'energy(energy)/(joints[2*links+2])' -o energy -O . $<

stretches_jac.c: model.c
	$(ADJOIN) -jacobian -sparse -head 'stretches(ratios[links])/(joints[2*links+2])' -o stretches -O . $<

lagrangian_hes.c: model.c
	$(ADJOIN) -hessian -sparse -head 'lagrangian(lagrangian)/(joints[2*links+2])' -o lagrangian -O . $<
