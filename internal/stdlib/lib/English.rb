# frozen_string_literal: true

# Names in words for the global variables whose names are punctuation.

alias $ARGV $*
alias $CHILD_STATUS $?
alias $DEFAULT_INPUT $<
alias $DEFAULT_OUTPUT $>
alias $ERROR_INFO $!
alias $ERROR_POSITION $@
alias $FIELD_SEPARATOR $;
alias $FS $;
alias $INPUT_LINE_NUMBER $.
alias $INPUT_RECORD_SEPARATOR $/
alias $LAST_MATCH_INFO $~
alias $LAST_PAREN_MATCH $+
alias $LAST_READ_LINE $_
alias $MATCH $&
alias $NR $.
alias $OFS $,
alias $ORS $\
alias $OUTPUT_FIELD_SEPARATOR $,
alias $OUTPUT_RECORD_SEPARATOR $\
alias $PID $$
alias $POSTMATCH $'
alias $PREMATCH $`
alias $PROCESS_ID $$
alias $RS $/
