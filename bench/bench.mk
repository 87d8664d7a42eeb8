.PHONY: bench

bench:
	@scripts/install-deps.sh run test bench
	@$(MAKE) -s -j"$$(nproc)" test-programs
	@bench/run $(BENCH)
