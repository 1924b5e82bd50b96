// Times a widget inside the page: from the browser's own stamp on the last input event, to its
// stamp on the frame that showed the last of the output (the Element Timing API).
() => {
  const kernel = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  const outputs = ".course-panels, .course-caption, .widget-output";
  const QUIET = 70; // milliseconds with nothing happening, after which a move is over
  const unanswered = new Set();
  let input = 0, shown = 0, latest = 0;

  for (const kind of ["pointermove", "pointerdown", "click", "input"]) {
    window.addEventListener(kind, event => { input = latest = event.timeStamp; }, true);
  }
  kernel.anyMessage.connect((_, { msg, direction }) => {
    latest = performance.now();
    if (direction === "send" && msg.header.msg_type === "comm_msg") {
      unanswered.add(msg.header.msg_id);
    } else if (msg.content.execution_state === "idle") {
      unanswered.delete(msg.parent_header.msg_id);
    }
  });
  new MutationObserver(changes => {
    for (const { target } of changes.filter(change => change.target.closest?.(outputs))) {
      latest = performance.now();
      for (const element of [target, ...target.querySelectorAll("*")]) {
        if (!element.hasAttribute("elementtiming")) element.setAttribute("elementtiming", "");
      }
    }
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["src"] });
  new PerformanceObserver(list => {
    latest = performance.now();
    for (const entry of list.getEntries()) shown = Math.max(shown, entry.renderTime);
  }).observe({ type: "element" });

  window.secondsToShow = async () => {
    const waiting = () => shown <= input && performance.now() - latest < 3000;
    while (unanswered.size || waiting() || performance.now() - latest < QUIET) {
      await new Promise(resume => setTimeout(resume, QUIET / 2));
    }
    if (shown <= input) throw new Error("The move changed nothing on the screen.");
    return (shown - input) / 1000;
  };
}
