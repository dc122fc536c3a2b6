"use strict";
// Turns the steps of an exported lesson, and checks its answers.

// These judge as forestviz/analysis/lessons/answers.py does. A test holds that they agree.

const ROUNDING = 1e-9;

function numbers(text) {
  const found = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text) ? [Number(text.replaceAll(",", ""))] : [];
  const decimal = text.replaceAll(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(decimal) ? [...found, Number(decimal)] : found;
}

function readings(typed) {
  const text = typed.normalize("NFKC").replace(/[−–]/g, "-").replace(/[⁄÷]/g, "/").replace(/。/g, ".").replace(/\s/g, "");
  const unit = text.endsWith("%") ? 0.01 : 1;
  const [above, below = "1", ...more] = text.replace(/%$/, "").split("/");
  const all = numbers(above).flatMap((top) => numbers(below).map((bottom) => (unit * top) / bottom));
  return more.length ? [] : all.filter(Number.isFinite);
}

function folded(text) {
  return text.normalize("NFKC").toUpperCase().toLowerCase().trim().replace(/\s+/g, " ");
}

function isRight(typed, key) {
  if (!key.numbers.length) return folded(typed) === folded(key.text);
  const lacksSign = key.text.endsWith("%") && !folded(typed).includes("%");
  const given = [...readings(typed), ...(lacksSign ? readings(`${typed}%`) : [])];
  const slack = (wanted) => key.within + ROUNDING * Math.max(Math.abs(wanted), key.within);
  return given.some((one) => key.numbers.some((wanted) => Math.abs(one - wanted) <= slack(wanted)));
}

// Questions

function setUpQuestion(form) {
  const key = JSON.parse(form.dataset.key);
  const field = form.querySelector("input");
  const hintButton = form.querySelector(".link");
  let wantsHint = false;
  let right = false;

  function show(name, isShown) {
    form.querySelector(`.${name}`).hidden = !isShown;
  }

  function showOutcome() {
    show("right", right);
    show("wrong", !right);
    show("hint", !right && wantsHint);
    if (hintButton) hintButton.hidden = right || wantsHint;
    form.querySelector(".outcome").scrollIntoView({ block: "nearest" });
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!field) {
      right = key.choices.includes(Number(event.submitter.value));
      event.submitter.dataset.right = right;
    } else if (field.value.trim()) {
      right = isRight(field.value, key);
      show("no-number", key.numbers.length > 0 && !readings(field.value).length);
    } else {
      return;
    }
    showOutcome();
  });
  hintButton?.addEventListener("click", () => {
    wantsHint = true;
    showOutcome();
  });
}

// Steps

function setUpSteps(steps) {
  const [back, next] = document.querySelectorAll("nav button");
  let place = 0;

  function turnTo(wanted) {
    place = Math.max(0, Math.min(wanted, steps.length - 1));
    steps.forEach((step, each) => step.classList.toggle("current", each === place));
    back.disabled = place === 0;
    next.disabled = place === steps.length - 1;
  }

  function turnBy(count) {
    turnTo(place + count);
    location.replace(`#${place + 1}`);
    steps[place].querySelector("h2").focus();
  }

  function followAddress() {
    turnTo((parseInt(location.hash.slice(1), 10) || 1) - 1);
  }

  back.addEventListener("click", () => turnBy(-1));
  next.addEventListener("click", () => turnBy(1));
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", (event) => {
    const arrows = event.target.matches(".typing input") ? {} : { ArrowLeft: -1, ArrowRight: 1 };
    const count = { PageUp: -1, PageDown: 1, ...arrows }[event.key];
    if (count && !event.altKey && !event.ctrlKey && !event.metaKey && !event.isComposing) {
      event.preventDefault();
      turnBy(count);
    }
  });
  document.body.classList.add("turns");
  followAddress();
}

// On paper, the algorithm's tree stands among the answers.
function copySolution(picture) {
  const number = picture.closest(".step").id.replace("step-", "");
  const copy = picture.cloneNode();
  copy.className = "";
  document.querySelector(`.answers [data-step="${number}"]`).append(copy);
}

if (typeof document !== "undefined") {
  document.querySelectorAll("form").forEach(setUpQuestion);
  document.querySelectorAll(".solution").forEach(copySolution);
  setUpSteps([...document.querySelectorAll(".step")]);
}
