# make install, uninstall and deb; see docs/install.md.

PREFIX ?= /usr/local

.PHONY: install uninstall deb

# They reach the script through the environment, so that spaces and quotes are safe.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

install: all
	@packaging/install.sh install $(PROGRAMS)

uninstall:
	@packaging/install.sh uninstall

deb: all
	@scripts/install-deps.sh deb
	@packaging/deb.sh $(BUILD) $(PROGRAMS)
