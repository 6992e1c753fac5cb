# The front door: `make help` lists the goals. The work is done in common/setup/.
door := bash common/setup/make.sh
goals := next watch hint list book solutions bench figures test test-all install package dist octave pytorch gpt2 bubblewrap doctor clean help

# A prompt is text, so make must not expand what is in it.
ifeq ($(origin PROMPT),command line)
export WARPBOOK_PROMPT := $(value PROMPT)
unexport PROMPT
endif

.PHONY: $(goals)
.NOTPARALLEL:
.SUFFIXES:

$(goals):
	@$(door) $@

# A chapter, as in `make 03`.
.DEFAULT:
	@$(door) chapter '$(subst ','\'',$@)'
