# frozen_string_literal: true

require "ripper/core"
require "ripper/lexer"
require "ripper/filter"
require "ripper/sexp"
