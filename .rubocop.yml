AllCops:
  TargetRubyVersion: 3.2 # the newest that Debian's RuboCop knows
  DisabledByDefault: true
  SuggestExtensions: false
  NewCops: disable
  Include:
    - internal/stdlib/lib/**/*.rb
    - ext/**/*.rb
    - internal/core/twin/*.rb
    - disasm/*.rb
    - examples/**/*.rb

Lint:
  Enabled: true
Layout/LineLength:
  Max: 140
Layout/TrailingWhitespace:
  Enabled: true

Lint/ElseLayout: # a branch of one line stands beside its keyword
  Enabled: false
Lint/InheritException: # Psych has an Exception of its own
  Enabled: false
Lint/MissingSuper: # a socket is set up by its descriptor, not by IO#initialize
  Enabled: false
Lint/RedundantSplatExpansion:
  Enabled: false
