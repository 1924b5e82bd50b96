// The browser's half of pointer.py. Places are shares of the picture, from its lower left corner.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const CURSOR = { name: null, label: "A place in the picture", width: 0, height: 0, moves: true };
const REACH = { mouse: 12, pen: 16, touch: 22 }; // pixels
const TREMOR = 3; // pixels that a tap may slip without being a drag
const DOUBLE_TAP = 350; // milliseconds
const unique = () => String(Math.random());

/** Sends one touch at a time. Of the moves of a drag that are made meanwhile, the last wins. */
function sender(model) {
  const waiting = [];
  let unanswered = null;
  function next() {
    unanswered = waiting.shift();
    if (unanswered) model.send(unanswered);
  }
  model.on("change:answered", () => unanswered?.id === model.get("answered") && next());
  return (kind, handle, [x, y], gesture) => {
    const last = waiting.at(-1);
    if (kind === "drag" && last?.kind === "drag" && last.gesture === gesture) waiting.pop();
    waiting.push({ kind, handle, x, y, gesture, id: unique() });
    if (!unanswered) next();
  };
}

function render({ model, el }) {
  el.innerHTML = '<div class="course-stage" data-lm-suppress-shortcuts><img draggable="false"></div>';
  const stage = el.firstChild, image = stage.firstChild, send = sender(model);
  const picture = () => model.get("picture");
  const buttons = new Map(); // one for each handle, for the keyboard and for screen readers
  let drag = null, keyed = null, lastTap = null;

  function inArea([x, y]) {
    const [left, bottom, right, top] = picture().area;
    return [Math.min(Math.max(x, left), right), Math.min(Math.max(y, bottom), top)];
  }

  function place(button, [x, y]) {
    const { width, height } = button.handle;
    const shares = { left: x, top: 1 - y, width, height };
    for (const side in shares) button.style[side] = `${100 * shares[side]}%`;
    button.at = [x, y];
  }

  function show() {
    const { uri, alt, handles, area: [left, bottom, right, top], open } = picture();
    Object.assign(image, { src: uri, alt });
    stage.classList.toggle("course-open", open);
    const [x, y] = buttons.get(null)?.at ?? [(left + right) / 2, (bottom + top) / 2];
    const all = open ? [{ ...CURSOR, x, y }, ...handles] : handles;
    for (const handle of all) {
      if (!buttons.has(handle.name)) buttons.set(handle.name, stage.appendChild(document.createElement("button")));
      const button = Object.assign(buttons.get(handle.name), { handle, ariaLabel: handle.label });
      button.className = handle.name === null ? "course-cursor" : handle.moves ? "course-grip" : "";
      // A handle may snap to its nearest step, from which one press of an arrow would never free it.
      if (keyed?.button !== button) place(button, [handle.x, handle.y]);
    }
    for (const [name, button] of buttons) {
      if (all.some(handle => handle.name === name)) continue;
      buttons.delete(name);
      if (button === document.activeElement) buttons.values().next().value?.focus({ preventScroll: true });
      button.remove();
    }
  }

  function under({ clientX, clientY }) {
    const box = image.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
  }

  /** Of the handles within reach, the one whose centre is nearest. */
  function nearest(event) {
    const [x, y] = under(event), reach = REACH[event.pointerType] ?? REACH.mouse;
    const away = handle => [Math.abs(handle.x - x) * image.width, Math.abs(handle.y - y) * image.height];
    const within = handle => {
      const [across, up] = away(handle);
      return across <= Math.max(reach, handle.width * image.width / 2) && up <= Math.max(reach, handle.height * image.height / 2);
    };
    return picture().handles.filter(within).sort((a, b) => Math.hypot(...away(a)) - Math.hypot(...away(b)))[0];
  }

  stage.addEventListener("pointerdown", event => {
    const handle = nearest(event), at = under(event);
    const inside = String(inArea(at)) === String(at);
    if (event.button || !event.isPrimary || !(handle || (picture().open && inside))) return;
    event.preventDefault();
    const name = handle?.name ?? null, start = handle ? [handle.x, handle.y] : at, gesture = unique();
    const again = handle?.moves && lastTap?.name === name && event.timeStamp - lastTap.time < DOUBLE_TAP;
    keyed = null;
    lastTap = { name, time: event.timeStamp, x: event.clientX, y: event.clientY };
    buttons.get(name).focus({ preventScroll: true });
    if (!handle) place(buttons.get(null), at);
    send(again ? "remove" : "press", name, start, gesture);
    if (again || handle?.moves === false) return;
    drag = { name, gesture, offset: [start[0] - at[0], start[1] - at[1]], pointer: event.pointerId };
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", event => {
    if (drag?.pointer !== event.pointerId) return;
    const [x, y] = under(event);
    if (lastTap && Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < TREMOR) return;
    lastTap = null;
    send("drag", drag.name, inArea([x + drag.offset[0], y + drag.offset[1]]), drag.gesture);
  });
  stage.addEventListener("lostpointercapture", () => { drag = null; });
  // A finger that misses every handle scrolls the page, as it would anywhere else.
  stage.addEventListener("touchmove", event => drag && event.preventDefault(), { passive: false });

  stage.addEventListener("keydown", event => {
    const { target: button, key } = event, { name, moves } = button.handle;
    if (key in ARROWS && moves) {
      const [left, bottom, right, top] = picture().area, step = event.shiftKey ? 0.1 : 0.02;
      const [x, y] = button.at, [across, up] = ARROWS[key];
      keyed ??= { button, gesture: unique() };
      place(button, inArea([x + across * step * (right - left), y + up * step * (top - bottom)]));
      if (name !== null) send("drag", name, button.at, keyed.gesture);
    } else if (key === "Enter" || key === " ") {
      send("press", name, button.at, unique());
    } else if ((key === "Delete" || key === "Backspace") && name !== null) {
      send("remove", name, button.at, unique());
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  });
  stage.addEventListener("focusout", () => {
    const { button } = keyed ?? {};
    keyed = null;
    if (button && button.handle.name !== null) place(button, [button.handle.x, button.handle.y]);
  });

  image.addEventListener("load", () => {
    stage.style.setProperty("--width", `${image.naturalWidth}px`);
    stage.style.setProperty("--shape", image.naturalWidth / image.naturalHeight);
  });
  model.on("change:picture", show);
  show();
}

export default { render };
