# frozen_string_literal: true

# IO#wait and its kin are part of the core, so there is nothing to add.
