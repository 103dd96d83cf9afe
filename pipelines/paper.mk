# The experiments of the tree-policy paper, for Makefile.examples. docs/paper.md describes them.
#
#   figure2   learning curves on CartPole at each noise level; figure2-noise10 and the like are one panel
#   figure3   learning curves on Sokoban and TSP
#   budgets   return against the test budget, from 0 to four times the largest trained on

SEEDS ?= $(call by_size,1001,1001 1002 1003)
METHODS ?= learned gnn dropout state alphazero gumbel
TESTS ?= $(call by_size,24,500)
POINTS ?= $(call by_size,2,20)
BUDGETS ?= $(call by_size,0 20 80,0 5 10 20 40 80)
PLOT_FORMAT ?= pdf
MOST_MCTS ?= $(call by_size,320,10240)
POLE_EPOCHS ?= $(call by_size,4,160)
SOKOBAN_EPOCHS ?= $(call by_size,4,1000)
TSP_EPOCHS ?= $(call by_size,4,1000)

PAPER := $(OUT)/paper-$(SIZE)
POLES := noise0 noise2 noise10

instances.noise0 := cartpole --noise 0
instances.noise2 := cartpole --noise 2
instances.noise10 := cartpole --noise 10
instances.sokoban := sokoban --size 7 --boxes 2
instances.tsp := tsp --size 10
$(foreach task,$(POLES),$(eval count.$(task) := 5000) $(eval epochs.$(task) = $(POLE_EPOCHS)))
count.sokoban := $(call by_size,5000,100000)
count.tsp := $(call by_size,5000,500000)
epochs.sokoban = $(SOKOBAN_EPOCHS)
epochs.tsp = $(TSP_EPOCHS)

train.learned := train-ppo --budget 0-20
train.gnn := train-ppo --budget 0-20 --expansion paper
train.dropout := train-ppo --budget 20 --expansion paper --message-dropout 0.1
train.state := train-ppo --policy state
train.alphazero := train-alphazero
train.gumbel := train-alphazero --planner gumbel
# The baselines' best settings, where they are not the defaults.
tuned.sokoban.alphazero := --choose value
tuned.sokoban.gumbel := --exploration 10
$(foreach run,noise2.alphazero noise2.gumbel noise10.gumbel,$(eval tuned.$(run) := --gamma 0.9))

# A stem is TASK, or TASK-METHOD-SEED.
task = $(word 1,$(subst -, ,$*))
method = $(word 2,$(subst -, ,$*))
seed = $(word 3,$(subst -, ,$*))
runs = $(foreach method,$(METHODS),$(foreach seed,$(SEEDS),$(PAPER)/$1-$(method)-$(seed).$2.pbz))
PLAY = expand-trees -q -j $(THREADS) --no-trees --model $< $(word 2,$^)

.PHONY: paper figure2 figure3 budgets
paper: figure2 figure3 budgets
figure2: $(POLES:%=$(PAPER)/%.curves.txt)
figure2-%: $(PAPER)/%.curves.txt
	@cat $<
figure3: $(PAPER)/sokoban.curves.txt $(PAPER)/tsp.curves.txt
budgets: $(foreach task,$(POLES) sokoban tsp,$(PAPER)/$(task).budgets.txt)

$(PAPER):
	mkdir -p $@

$(PAPER)/%.train.pbz: | $(PAPER)
	gen-instances $(instances.$*) -n $(count.$*) --seed 1 $(WRITE)

# Sokoban's generator repeats small levels.
$(PAPER)/%.test.pbz: $(PAPER)/%.train.pbz
	gen-instances $(instances.$*) -n 100000 --seed 2 -q | filter-stream --exclude $< | filter-stream --first $(TESTS) -o $@

$(PAPER)/%.model.pbz: $(PAPER)/$$(task).train.pbz
	$(train.$(method)) $(tuned.$(task).$(method)) --epochs $(epochs.$(task)) --seed $(seed) \
	  --checkpoint-every $$((($(epochs.$(task)) + $(POINTS) - 1) / $(POINTS))) $< $(WRITE)

$(PAPER)/%.curve.pbz: $(PAPER)/%.model.pbz $(PAPER)/$$(task).test.pbz
	$(PLAY) --each-checkpoint --label $(method) -o $@

$(PAPER)/%.best.pbz: $(PAPER)/%.model.pbz $(PAPER)/$$(task).test.pbz
	$(PLAY) --label $(method) -o $@

# One tree at every budget, as in the paper.
$(PAPER)/%.sweep.pbz: $(PAPER)/%.model.pbz $(PAPER)/$$(task).test.pbz
	set -e; for budget in $(if $(filter state,$(method)),0,$(BUDGETS)); do \
	  $(PLAY) --budget $$budget $(if $(filter learned,$(method)),--largest-tree 0) --label "$(method) budget=$$budget"; \
	done | filter-stream -o $@

$(PAPER)/%.mcts.pbz: $(PAPER)/%.test.pbz $$(call runs,$$*,best)
	$(ROOT)pipelines/matching_mcts.py --most $(MOST_MCTS) --jobs $(THREADS) $^ | filter-stream -o $@

$(PAPER)/%.curves.txt: $$(call runs,$$*,curve) $(PAPER)/%.mcts.pbz $$(call runs,$$*,best)
	evaluate $(filter-out %.best.pbz,$^) --plot-kind learning --plot $(@:.txt=.$(PLOT_FORMAT)) --plot-title '$(instances.$*)' -o /dev/null
	evaluate $(filter-out %.curve.pbz,$^) -o $@

$(PAPER)/%.budgets.txt: $$(call runs,$$*,sweep)
	evaluate $^ --plot-kind budget --plot $(@:.txt=.$(PLOT_FORMAT)) --plot-title '$(instances.$*)' -o $@
