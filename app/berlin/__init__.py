"""Berlin's own knowledge: districts, LOR, keys, column codes and the budget's rules."""
