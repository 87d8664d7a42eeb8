$(BUILD)/tools/pack_speed: $(BUILD)/obj/bench/pack_speed.o $(ARCHIVE)
	@$(LINK)

test-programs: $(BUILD)/tools/pack_speed
