// What cannot be read in these parts of a notebook or a slide: a few words for each fault.
async cells => {
  const SMALLEST_TYPE = 18; // pixels, which is 1/40 of the slide's height
  const SLACK = 1.5; // pixels
  const SYMBOLS = "mn, mi, mo, mtext, mjx-c";
  const slide = cells[0].closest(".jp-Deck .jp-WindowedPanel-outer");
  const outer = slide ?? cells[0].closest(".jp-Cell");
  const within = selector => cells.flatMap(cell => [...cell.querySelectorAll(selector)]);
  // Of a prediction's answers, a class sees one: the longest is the test.
  const isLongest = answer => [...answer.parentElement.querySelectorAll("details")]
    .reduce((a, b) => b.textContent.length > a.textContent.length ? b : a) === answer;
  within("details").forEach(answer => answer.open = !answer.closest(".course-predict") || isLongest(answer));
  await Promise.allSettled(within("img").map(image => image.decode()));
  const seen = node => node.checkVisibility({ visibilityProperty: true }) && !node.closest("mjx-assistive-mml");
  const nodes = within("*").filter(seen);
  const faults = [];

  // A picture keeps its shape, so it may not fill its element.
  function drawnBox(node) {
    const box = node.getBoundingClientRect();
    if (!node.naturalWidth) return box;
    const scale = Math.min(box.width / node.naturalWidth, box.height / node.naturalHeight);
    const [width, height] = [scale * node.naturalWidth, scale * node.naturalHeight];
    const [across, down] = getComputedStyle(node).objectPosition.split(" ").map(share => parseFloat(share) / 100);
    return new DOMRect(box.x + across * (box.width - width), box.y + down * (box.height - height), width, height);
  }

  // Each line of text, formula, picture and slider's track, with the box that it is drawn in.
  const pieces = [];
  for (const node of nodes) {
    if (node.matches("img, math, mjx-math, .noUi-target")) {
      const parts = node.matches("math, mjx-math") ? node.querySelectorAll(SYMBOLS) : [node];
      const name = node.alt || node.textContent || node.localName;
      for (const part of parts) pieces.push({ node, name, box: drawnBox(part) });
    }
    if (node.closest("math, mjx-math")) continue;
    const size = parseFloat(getComputedStyle(node).fontSize);
    for (const text of [...node.childNodes].filter(child => child.nodeType === 3 && child.data.trim())) {
      if (slide && size < SMALLEST_TYPE && !node.closest("sub, sup")) faults.push(`small: ${text.data}`);
      const range = new Range();
      range.selectNode(text);
      for (const { x, y, width, height } of range.getClientRects()) {
        // A font's box is taller than its letters, so close lines overlap where nothing is drawn.
        const box = new DOMRect(x, y + height / 2 - 0.35 * size, width, 0.7 * size);
        pieces.push({ node, name: text.data.trim(), box });
      }
    }
  }

  if (slide && outer.scrollHeight > outer.clientHeight) faults.push("too tall");
  const sticksOut = (box, frame) => Math.max(frame.left - box.left, box.right - frame.right) > SLACK;
  const sticksUp = (box, frame) => Math.max(frame.top - box.top, box.bottom - frame.bottom) > SLACK;
  for (const node of [outer, ...nodes]) {
    const scrolls = /auto|scroll/.test(getComputedStyle(node).overflowX);
    if (scrolls && node.scrollWidth > node.clientWidth + 1) faults.push(`too wide: ${node.innerText}`);
  }
  const container = node => getComputedStyle(node).position === "absolute" ? node.offsetParent : node.parentElement;
  for (const { node, name, box } of pieces) {
    for (let parent = node; outer.contains(parent); parent = container(parent)) {
      const { overflowX, overflowY } = getComputedStyle(parent);
      const frame = parent.getBoundingClientRect();
      const cut = (overflowX !== "visible" && sticksOut(box, frame)) || (overflowY !== "visible" && sticksUp(box, frame));
      if (cut) faults.push(`cut off: ${name}`);
    }
  }

  // A table counts as a whole, since its rules and stripes would run through a neighbour.
  for (const node of nodes.filter(node => node.matches("table"))) {
    pieces.push({ node, name: "a table", box: node.getBoundingClientRect() });
  }
  for (const node of document.querySelectorAll(".jp-Deck-Remote button:not(.jp-mod-disabled) path")) {
    pieces.push({ node: node.closest(".jp-Deck-Remote"), name: "the arrows", box: node.getBoundingClientRect() });
  }
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
  pieces.forEach((a, at) => pieces.slice(at + 1).forEach(b => {
    const nested = a.node.contains(b.node) || b.node.contains(a.node);
    if (!nested && overlap(a.box, b.box)) faults.push(`overlap: ${a.name} and ${b.name}`);
  }));
  return faults.map(fault => fault.slice(0, 70));
}
