const LEGIBLE = 11.2;  // px: no label is smaller, unless the reader zooms out
const NARROW = 480;  // px: with less room, the drawing for phones is used
const LARGEST = 1.6;  // how far a small drawing is enlarged to fill its room
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
const MOVES = {ArrowLeft: -1, ArrowUp: -1, PageUp: -1, ArrowRight: 1, ArrowDown: 1, PageDown: 1,
               Home: -Infinity, End: Infinity};

const [drawing, legend, code, list, back, slider, count, next, smaller, larger] =
  ["drawing", "legend", "code", "steps", "back", "slider", "count", "next", "smaller", "larger"]
    .map(id => document.getElementById(id));
const panes = [drawing, legend, code, list];
const steps = [...list.children];
const timed = [...document.querySelectorAll("[data-steps]")].map(part => [part, JSON.parse(part.dataset.steps)]);
const pictures = [...drawing.children]
  .map((svg, at) => ({svg, keys: legend.children[at], views: JSON.parse(svg.dataset.views)}));
let current = 0;
let zoom = 1;  // the reader's own, on top of the step's scale
let pressedAt = null;

function show(wanted) {
  steps[current].removeAttribute("aria-current");
  current = slider.value = Math.max(0, Math.min(wanted, steps.length - 1));
  const step = steps[current];
  step.setAttribute("aria-current", "step");
  for (const [part, runs] of timed) {
    part.toggleAttribute("hidden", !runs.some(([first, last]) => first <= current && current <= last));
  }
  count.textContent = (current + 1) + " / " + steps.length;
  back.ariaDisabled = current === 0;
  next.ariaDisabled = current === steps.length - 1;
  reveal(list, step);
  code.querySelector(".lit")?.classList.remove("lit");
  const line = code.children[step.dataset.line - 1];
  if (line) {
    line.classList.add("lit");
    const top = line.offsetTop - code.scrollTop;
    if (top < 20 || top + line.offsetHeight > code.clientHeight - 20) reveal(code, line);
  }
  frame();
  panes.forEach(signpost);
}

function reveal(pane, child) {
  pane.scrollTo(0, child.offsetTop - Math.max(0, pane.clientHeight - child.offsetHeight) / 3);
}

// Fit the step's drawing if that leaves its labels legible. Otherwise scroll to what the step is about.
function frame() {
  const picture = pictures.at(drawing.clientWidth < NARROW ? -1 : 0);
  for (const other of pictures) {
    for (const part of [other.svg, other.keys]) part.toggleAttribute("hidden", other !== picture);
  }
  const {clientWidth: width, clientHeight: height} = drawing;
  const {frame: [left, top, right, bottom], smallest, focus} = picture.views[current];
  const fitting = Math.min((width - 1) / (right - left), (height - 1) / (bottom - top));
  const legible = LEGIBLE / smallest;
  const usual = Math.max(legible, Math.min(fitting, LARGEST));
  const scale = Math.max(usual * zoom, Math.min(fitting, usual));
  smaller.ariaDisabled = scale <= fitting;
  larger.ariaDisabled = zoom > 5;
  picture.svg.setAttribute("viewBox", [left, top, right - left, bottom - top].join(" "));
  picture.svg.style.width = (right - left) * scale + "px";
  picture.svg.style.height = (bottom - top) * scale + "px";
  const box = gathered(focus, width / scale, height / scale) ?? [left, top, left, top];
  drawing.scrollTo(((box[0] + box[2]) / 2 - left) * scale - width / 2, ((box[1] + box[3]) / 2 - top) * scale - height / 2);
}

// The box around the first of `boxes`, and around each later one that still fits.
function gathered(boxes, width, height) {
  let [all] = boxes;
  for (const box of boxes) {
    const joined = box.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, all[side]));
    if (joined[2] - joined[0] <= width && joined[3] - joined[1] <= height) all = joined;
  }
  return all;
}

function signpost(pane) {
  const more = [
    ["←", pane.scrollLeft],
    ["↑", pane === drawing ? pane.scrollTop : 0],
    ["↓", pane.scrollHeight - pane.clientHeight - pane.scrollTop],
    ["→", pane.scrollWidth - pane.clientWidth - pane.scrollLeft],
  ].filter(([, hidden]) => hidden > 4).map(([arrow]) => arrow).join("");
  if (more) pane.parentNode.dataset.more = more;
  else delete pane.parentNode.dataset.more;
}

function zoomTo(wanted) {
  zoom = wanted;
  frame();
  signpost(drawing);
}

// The address holds the step. Browsers limit how often it may change, so a held key or a drag skips this.
function remember() {
  try {
    history.replaceState(null, "", "#" + (current + 1));
  } catch {
    // a sandboxed frame has no address of its own
  }
}

function go(wanted) {
  show(wanted);
  remember();
}

function recall() {
  show((parseInt(location.hash.slice(1)) || 1) - 1);
}

back.onclick = () => go(current - 1);
next.onclick = () => go(current + 1);
slider.oninput = () => show(Number(slider.value));
slider.onchange = document.onkeyup = remember;
smaller.onclick = () => smaller.ariaDisabled === "true" || zoomTo(zoom / 1.5);
larger.onclick = () => larger.ariaDisabled === "true" || zoomTo(zoom * 1.5);
steps.forEach((step, number) => step.onclick = () => number === current || go(number));
panes.forEach(pane => pane.onscroll = () => signpost(pane));
drawing.onmousedown = event => {
  pressedAt = event;
  event.preventDefault();  // a drag neither selects nor takes the keys
};
drawing.onclick = event => {
  const dragged = pressedAt && Math.hypot(event.clientX - pressedAt.clientX, event.clientY - pressedAt.clientY) > 4;
  if (!dragged) zoomTo(zoom === 1 ? 2 : 1);
};
drawing.onmousemove = event => event.buttons && drawing.scrollBy(-event.movementX, -event.movementY);
document.onkeydown = event => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const pane = document.activeElement;
  const [across, down] = panes.includes(pane) && ARROWS[event.key] || [0, 0];
  if ((across && pane.scrollWidth > pane.clientWidth) || (down && pane.scrollHeight > pane.clientHeight)) {
    pane.scrollBy(48 * across, 48 * down);
  } else if (event.key in MOVES) {
    (event.repeat ? show : go)(current + MOVES[event.key]);
  } else if (["+", "=", "-"].includes(event.key)) {
    (event.key === "-" ? smaller : larger).click();
  } else if (event.key === "Enter" && pane === drawing) {
    zoomTo(zoom === 1 ? 2 : 1);
  } else {
    return;
  }
  event.preventDefault();
};
window.onresize = () => show(current);
window.onhashchange = recall;
document.body.classList.add("scripted");
recall();
