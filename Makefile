# Each target is `python run.py TARGET`, which also works where there is no make.
PYTHON ?= python3
RUN := $(PYTHON) run.py
# SOLUTIONS=0 leaves the solutions out of the HTML, the downloads and the PDF.
export SOLUTIONS

.PHONY: book test quick floors lint pdf report lab refresh study mutants bench clean serve handout translate lock

book test quick floors lint pdf lab study mutants bench clean serve handout translate lock:
	$(RUN) $@

# STUDY=1 recomputes every stored result first.
refresh:
	$(if $(STUDY),$(RUN) refresh --study rewrite)
	$(RUN) refresh

# make report DATA=file TARGET=column [GROUPS=column SCORING=metric NEW=file OPTIONS=…]
# The values travel in the environment, so that neither make nor the shell expands them.
unexport DATA TARGET GROUPS SCORING NEW OPTIONS
report: export REPORT_DATA := $(value DATA)
report: export REPORT_TARGET := $(value TARGET)
report: export REPORT_GROUPS := $(value GROUPS)
report: export REPORT_SCORING := $(value SCORING)
report: export REPORT_NEW := $(value NEW)
report: export REPORT_OPTIONS := $(value OPTIONS)
report:
	@$(RUN) report --data="$$REPORT_DATA" \
		--target="$$REPORT_TARGET" --groups="$$REPORT_GROUPS" --new="$$REPORT_NEW" \
		--scoring="$$REPORT_SCORING" --options="$$REPORT_OPTIONS"
