// Steps through a plan by moving the clock of its picture's own animation.
"use strict";
const element = (id) => document.getElementById(id);
const plans = document.querySelectorAll("template");
const slider = element("slider");
let plan;
let timer;

function show(step) {
  slider.value = step;
  step = slider.valueAsNumber;
  element("stage").firstChild.setCurrentTime(step * plan.seconds);
  element("position").value = `Step ${step} of ${plan.steps}`;
  const [before, last, after] = element("moves").children;
  // A plan is letters, or spaced words that may begin with where it starts.
  const moves = plan.moves.match(plan.moves.includes(" ") ? /\S+ ?/g : /./g) ?? [];
  const done = step + moves.length - plan.steps;
  before.textContent = moves.slice(0, Math.max(done - 1, 0)).join("");
  last.textContent = moves[done - 1] ?? "";
  after.textContent = moves.slice(done).join("");
}

function pause() {
  timer = clearInterval(timer);
  element("play").textContent = "Play";
}

function play() {
  if (slider.value === plan.steps) show(0);
  element("play").textContent = "Pause";
  timer = setInterval(() => (slider.value === plan.steps ? pause() : show(slider.valueAsNumber + 1)), 1000 * plan.seconds);
}

function stepBy(change) {
  pause();
  show(slider.valueAsNumber + change);
}

function choose() {
  pause();
  const template = plans[element("choice").selectedIndex];
  plan = template.dataset;
  element("stage").replaceChildren(template.content.cloneNode(true));
  element("stage").firstChild.pauseAnimations();
  slider.max = plan.steps;
  show(0);
}

element("choice").onchange = choose;
element("back").onclick = () => stepBy(-1);
element("forward").onclick = () => stepBy(1);
element("play").onclick = () => (timer ? pause() : play());
slider.oninput = () => stepBy(0);
document.onkeydown = (event) => {
  const change = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!change || event.altKey) return;
  event.preventDefault();
  stepBy(change);
};
choose();
