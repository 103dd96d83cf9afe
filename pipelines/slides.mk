# The experiments of the slides on learned heuristics, for Makefile.examples. docs/slides.md describes them.
#
#   table1   train on 10x10 Sokoban with 3 boxes, and test on 3 to 7
#   table2   bootstrap on 40x40 mazes, by round
#
# Training is limited by the clock, so give make no more jobs than there are idle processors for.

RECIPES ?= cnn-l2 cnn-lstar coat-l2 coat-lstar incremental-l2 incremental-lstar lstar-alone bootstrap davi
BOXES ?= $(call by_size,3 4,3 4 5 6 7)
LEVEL_TESTS ?= $(call by_size,20,200)
GUIDE_TIME ?= $(call by_size,3s,2m)
DAVI_TIME ?= $(call by_size,3s,8m)
MAZE_LOSSES ?= l2 lstar lstar-alone
MAZES ?= $(call by_size,100,2000)
MAZE_UPDATES ?= $(call by_size,10,500)

SLIDES := $(OUT)/slides-$(SIZE)
# With COPPICE_DATA, Boxoban's test levels stand beside the generated ones.
LEVEL_SETS ?= $(BOXES:%=boxes%) $(if $(COPPICE_DATA),boxoban)
ALONE := --loss lstar --regression-weight 0 --temperature 1 --pairs all
FIRST = solve-awa -q -j $(THREADS) --first --weight 1

$(foreach net,cnn coat incremental mlp,$(foreach loss,l2 lstar,$(eval recipe.$(net)-$(loss) := --net $(net) --loss $(loss))))
recipe.lstar-alone := $(ALONE)
recipe.bootstrap := --method bootstrap
recipe.davi := --method davi

.PHONY: slides table1 table2
slides: table1 table2
table1: $(LEVEL_SETS:%=$(SLIDES)/%.table.txt) $(if $(FAST_DOWNWARD),$(SLIDES)/fast-downward.txt)
table2: $(SLIDES)/mazes.txt

$(SLIDES):
	mkdir -p $@

$(SLIDES)/train.pbz: | $(SLIDES)
	gen-instances sokoban --size 10 --boxes 3 -n $(call by_size,300,3000) --seed 1 -q | expand-trees --planner astar $(WRITE)

# Bootstrap and DAVI take only the instances from the trees.
$(SLIDES)/%.guide.pbz: $(SLIDES)/train.pbz
	train-heuristic $(recipe.$*) --time-limit $(if $(filter davi,$*),$(DAVI_TIME),$(GUIDE_TIME)) $< $(WRITE)

$(SLIDES)/boxes%.levels.pbz: | $(SLIDES)
	gen-instances sokoban --size 10 --boxes $* -n $(LEVEL_TESTS) --seed 2 $(WRITE)

$(SLIDES)/boxoban.levels.pbz: | $(SLIDES)
	import-instances $(COPPICE_DATA)/boxoban/unfiltered-test.txt | filter-stream --first $(call by_size,20,1000) -o $@

$(SLIDES)/%.optimal.pbz: $(SLIDES)/%.levels.pbz
	solve-awa --algorithm astar $< $(WRITE)

$(SLIDES)/%.weighted.pbz: $(SLIDES)/%.levels.pbz
	set -e; for weight in 1.5 2; do solve-awa -q -j $(THREADS) --algorithm wastar --weight $$weight $<; done | filter-stream -o $@

# A stem is SET.RECIPE.
$(SLIDES)/%.first.pbz: $(SLIDES)/$$(basename $$*).levels.pbz $(SLIDES)/$$(subst .,,$$(suffix $$*)).guide.pbz
	$(FIRST) --instance-time 2s --model $(word 2,$^) --label $(subst .,,$(suffix $*)) $< -o $@

$(SLIDES)/%.table.txt: $(SLIDES)/%.optimal.pbz $(SLIDES)/%.weighted.pbz $(foreach recipe,$(RECIPES),$(SLIDES)/%.$(recipe).first.pbz)
	evaluate --optimal $< $^ -o $@

$(SLIDES)/fast-downward.txt: $(BOXES:%=$(SLIDES)/boxes%.optimal.pbz)
	$(ROOT)pipelines/fast_downward.py $(FAST_DOWNWARD) $^ >$@.partial
	mv $@.partial $@

$(SLIDES)/mazes-seed%.pbz: | $(SLIDES)
	gen-instances maze --size 40 -n $(MAZES) --seed $* $(WRITE)

# The expansions within which A* solves a quarter of the training mazes.
$(SLIDES)/limit: $(SLIDES)/mazes-seed1.pbz
	$(FIRST) $< | evaluate --each --format jsonl | grep -o '"expansions":[0-9]*,"generated"' | tr -dc '0-9\n' \
	  | sort -n | sed -n "$$(($(MAZES) / 4))p" >$@.partial
	mv $@.partial $@

$(SLIDES)/%.rounds.pbz: $(SLIDES)/mazes-seed1.pbz $(SLIDES)/limit
	train-heuristic $(if $(filter lstar-alone,$*),$(ALONE),--loss $*) --max-expansions $$(<$(word 2,$^)) \
	  --epochs 4 --checkpoint-every 1 --updates $(MAZE_UPDATES) $< $(WRITE)

$(SLIDES)/mazes-optimal.pbz: $(SLIDES)/mazes-seed2.pbz
	solve-awa $< $(WRITE)

# Round 0 has no network. The weights show how much of the gain greed alone would give.
$(SLIDES)/mazes.txt: $(SLIDES)/mazes-seed2.pbz $(SLIDES)/limit $(SLIDES)/mazes-optimal.pbz $(MAZE_LOSSES:%=$(SLIDES)/%.rounds.pbz)
	set -e; solve="solve-awa -q -j $(THREADS) --first --max-expansions $$(<$(word 2,$^)) $<"; { \
	  for weight in 1 2 10; do $$solve --weight $$weight; done; \
	  for loss in $(MAZE_LOSSES); do for round in 1 2 3 4; do \
	    $$solve --model $(SLIDES)/$$loss.rounds.pbz --checkpoint $$round --label "$$loss, round $$round"; \
	  done; done; } | evaluate --optimal $(word 3,$^) -o $@
