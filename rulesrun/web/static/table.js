// The server draws every view. This script shows the newest one, and sends back what was pointed at.

const SECONDS_BETWEEN_TRIES = 1;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const byId = (id) => document.getElementById(id);
const view = byId("view");
let stream = null;
let queue = Promise.resolve();
let isUsingKeys = false;

function address(query) {
  return `${location.pathname}?${new URLSearchParams({ lang: document.documentElement.lang, ...query })}`;
}

function say(text) {
  byId("alert").textContent = text;
}

// Nodes are kept where they can be, and with them the scrolling and whatever is open.
function morph(node, model) {
  if (node.nodeName !== model.nodeName) return node.replaceWith(model);
  if (node.isEqualNode(model)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) return node.replaceWith(model);
  for (const name of node.getAttributeNames()) {
    if (!model.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  const [old, wanted] = [[...node.childNodes], [...model.childNodes]];
  for (const [at, child] of old.entries()) {
    if (at < wanted.length) morph(child, wanted[at]);
    else child.remove();
  }
  node.append(...wanted.slice(old.length));
}

function parsed(html) {
  return new DOMParser().parseFromString(html, "text/html").body;
}

function news() {
  return [...view.querySelectorAll(".story li"), ...view.querySelectorAll("[data-news]")].map((each) => each.textContent);
}

function show(model) {
  const [was, now] = [{ ...view.dataset }, model.dataset];
  if (was.era === now.era && Number(now.version) < Number(was.version)) return;
  const [heard, focused] = [news(), document.activeElement];
  const [hadFocus, meant] = [view.contains(focused), meaning(focused)];
  morph(view, model);
  document.title = view.dataset.title;
  if (was.era !== view.dataset.era) byId("colours").href = address({ part: "colours", era: view.dataset.era });
  const isNewTurn = view.dataset.turn && view.dataset.turn !== was.turn;
  const fresh = news().filter((line) => !heard.includes(line) || (isNewTurn && line === byId("status").textContent));
  if (fresh.length) byId("news").textContent = fresh.join(" ");
  // The focus must never be left on a button that now means something else.
  if (hadFocus && (!focused.isConnected || meaning(focused) !== meant)) byId("prompt").focus({ preventScroll: true });
}

function meaning(element) {
  const { step = "", do: order = "", value = "" } = element.dataset;
  return `${step.replace(/^-/, "")} ${order} ${value}`;
}

async function ask(query, order) {
  const post = order && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(order) };
  try {
    const response = await fetch(address(query), post);
    const text = await response.text();
    say(response.ok ? "" : text);
    return response.ok ? text : null;
  } catch {
    say(document.body.dataset.offline);
    return null;
  }
}

// One at a time, so that each click starts from what the last one led to.
function inTurn(task) {
  view.setAttribute("aria-busy", "true");
  const last = queue.then(task).catch(reportError);
  queue = last;
  last.then(() => last === queue && view.removeAttribute("aria-busy"));
}

async function point(click) {
  const html = await ask({ part: "view", turn: view.dataset.turn, steps: view.dataset.steps, click });
  if (!html) return;
  show(parsed(html).firstElementChild);
  if (click && isUsingKeys) moveOn(click);
}

function moveOn(click) {
  if (view.querySelector(".reason")) return;
  const kind = `[data-step^="${click.replace(/^-/, "").split(":")[0]}:"]`;
  const isPickingSeveral = !click.startsWith("do:") && view.querySelector(`main .lit${kind}`);
  const next = [".confirm", ".options .lit", "main .lit"].map((each) => view.querySelector(each)).find(Boolean);
  if (!isPickingSeveral || !view.contains(document.activeElement)) next?.focus();
}

function send(order, value = "") {
  // The turn is read at the click. A second click then quotes the same turn, and is refused.
  const { era, turn } = view.dataset;
  inTurn(async () => {
    if (order === "move" && turn !== view.dataset.turn) return;
    if (order === "hint") say(document.body.dataset.thinking);
    const html = await ask({}, { do: order, value, era, turn });
    if (html) show(parsed(html).firstElementChild);
    if (html && order === "hint") view.querySelector(".confirm")?.focus();
    if (html && order === "note") byId("note-text").value = "";
  });
}

async function openDialog(name) {
  const dialog = byId(name);
  const html = name === "log" ? await ask({ part: "log" }) : "";
  if (html === null || dialog.open) return;
  const pages = dialog.querySelector(".pages");
  pages?.replaceChildren(...parsed(html).children);
  dialog.showModal();
  pages?.scrollTo(0, pages.scrollHeight);
}

function activate(element) {
  const { step, do: order, value, open } = element.dataset;
  if (step) inTurn(() => point(step));
  if (order) send(order, value);
  if (open) openDialog(open);
}

function nearest(from, [across, down]) {
  const middle = (element) => {
    const box = element.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const [x, y] = middle(from);
  const distance = (element) => {
    const [toX, toY] = middle(element);
    const onward = (toX - x) * across + (toY - y) * down;
    return onward > 1 ? onward + 3 * Math.abs((toX - x) * down + (toY - y) * across) : Infinity;
  };
  const others = [...view.querySelectorAll("main [data-step]")].filter((each) => distance(each) < Infinity);
  return others.sort((one, other) => distance(one) - distance(other))[0];
}

function showShape({ target }) {
  const covered = target.closest?.("[data-covers]")?.dataset.covers.split(" ") ?? [];
  for (const place of view.querySelectorAll("main .place[data-step]")) {
    place.classList.toggle("under", covered.includes(place.dataset.step));
  }
}

function listen() {
  stream?.close();
  // A browser opens only six connections to one server, so a tab that is out of sight gives its own up.
  if (document.hidden) return;
  const own = new EventSource(address({ part: "events" }));
  stream = own;
  own.onopen = () => say("");
  own.onmessage = ({ data }) => {
    const model = parsed(data).firstElementChild;
    const isHalfway = view.dataset.steps && view.dataset.turn === model.dataset.turn;
    if (!isHalfway) show(model);
    else if (view.dataset.version !== model.dataset.version) inTurn(() => point(""));
  };
  own.onerror = async () => {
    own.close();
    // A stream cannot tell why it failed, and this does.
    await ask({ part: "vacancy" });
    setTimeout(() => stream === own && listen(), SECONDS_BETWEEN_TRIES * 1000);
  };
}

view.addEventListener("click", (event) => {
  const element = event.target.closest("[data-step], [data-do], [data-open]");
  // By the second click of a double one, another button may have come under the pointer.
  if (element && !(event.detail > 1 && element.dataset.do)) activate(element);
});
document.addEventListener("pointerdown", () => {
  isUsingKeys = false;
});
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  isUsingKeys = true;
  if (document.querySelector("dialog[open]")) return;
  if (key === "Escape" && view.dataset.steps) inTurn(() => point("-"));
  if (key === "Enter" && event.repeat) return event.preventDefault();
  if (!target.matches("main [data-step]") || !(key in ARROWS || key === "Enter" || key === " ")) return;
  event.preventDefault();
  if (key in ARROWS) nearest(target, ARROWS[key])?.focus();
  else activate(target);
});
view.addEventListener("pointerover", showShape);
view.addEventListener("focusin", showShape);
byId("note").addEventListener("submit", ({ submitter }) => {
  if (submitter.value === "pin") send("note", byId("note-text").value);
});
document.addEventListener("visibilitychange", listen);
listen();
