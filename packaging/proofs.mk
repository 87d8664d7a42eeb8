# Slow checks, each in a throw-away Debian; see docs/install.md. They need root.

.PHONY: prove-bare-debian prove-other-cpus prove-install

prove-bare-debian prove-other-cpus prove-install: prove-%:
	@packaging/proofs/$(subst -,_,$*).sh
