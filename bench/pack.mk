$(BUILD)/tools/pack_speed: $(BUILD)/obj/bench/pack_speed.o $(ARCHIVE)
	@$(LINK)

bench: $(BUILD)/tools/pack_speed
