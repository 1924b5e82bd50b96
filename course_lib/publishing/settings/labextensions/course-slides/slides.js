// A JupyterLab plugin. jupyterlab-deck shows the live notebook as slides, where any key or click
// could edit it. So while presenting, JupyterLab hears no input at all: only the keys below, the
// widgets, the links and the deck's own buttons do anything.
(() => {
  const KEYS = {
    " ": "deck:forward",
    ArrowRight: "deck:forward",
    ArrowDown: "deck:forward",
    PageDown: "deck:forward",
    "Shift ": "deck:back",
    ArrowLeft: "deck:back",
    ArrowUp: "deck:back",
    PageUp: "deck:back",
    Escape: "deck:stop",
  };
  const INPUT = ["keydown", "mousedown", "click", "dblclick", "contextmenu", "focusin", "paste", "cut"];
  const TYPED = "textarea, input:not([type=checkbox])";

  /** Whether the control that has the focus needs this key for itself. */
  const isControlKey = ({ key, target }) =>
    (key === " " && target.matches("textarea, input")) ||
    (key.startsWith("Arrow") && target.matches(`${TYPED}, select, [role=slider], .course-grip, .course-cursor`));

  function activate({ commands, shell }) {
    let starting = false; // Present was clicked, and the cells are still running.
    const showingSlides = () => document.body.dataset.jpDeckMode === "presenting";
    const presenting = () => starting || showingSlides();

    commands.addCommand("course:present", {
      label: "Present",
      execute: async () => {
        const notebook = shell.currentWidget.content;
        starting = true;
        try {
          await commands.execute("notebook:run-all-cells");
          if (!starting) return;
          notebook.activeCellIndex = 0;
          await commands.execute("deck:start");
        } finally {
          starting = false;
        }
      },
    });

    function goNoFurther(event) {
      if (presenting()) event.stopPropagation();
    }

    function onInput(event) {
      const { type, target } = event;
      if (!presenting() || target.closest(".jp-Dialog")) return;
      if (type === "click" && target.closest(".jp-Deck-Remote")) return;
      const link = type === "click" && target.closest("a[href]");
      if (link) {
        // Another notebook would open as slides, with nothing run.
        if (link.origin === location.origin && link.pathname !== location.pathname) commands.execute("deck:stop");
        return;
      }
      const command = type === "keydown" && !isControlKey(event) && KEYS[chord(event)];
      if (command) {
        if (command === "deck:stop") starting = false;
        event.preventDefault();
        commands.execute(command);
      }
      // The browser would drag a slider that lies in selected text as if it were that text.
      if (type === "mousedown" && target.closest("[role=slider]")) getSelection().empty();
      if (target.closest(".cm-editor")) document.activeElement.blur();
      // A widget hears its own input, which then stops at the edge of its output.
      const output = !command && type !== "contextmenu" && target.closest(".jp-OutputArea-output");
      if (output) output.addEventListener(type, goNoFurther);
      else event.stopPropagation();
    }

    function onStartOrStop() {
      const notebook = shell.currentWidget.content;
      if (!notebook?.activeCellChanged) return; // The deck shows Markdown files too.
      fold(".jp-Cell");
      if (showingSlides()) {
        notebook.mode = "command";
        notebook.deselectAll();
        notebook.activeCellChanged.connect(onStep);
      } else {
        notebook.activeCellChanged.disconnect(onStep);
        // The cells that were hidden get their heights back in the next frame.
        const scroll = () => notebook.scrollToItem(notebook.activeCellIndex, "start");
        requestAnimationFrame(() => requestAnimationFrame(scroll));
      }
    }

    for (const type of INPUT) window.addEventListener(type, onInput, { capture: true });
    new MutationObserver(onStartOrStop).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
  }

  /** A key's name in KEYS. With Ctrl, Alt or Cmd it is the browser's. */
  function chord({ key, shiftKey, ctrlKey, altKey, metaKey }) {
    return ctrlKey || altKey || metaKey ? "" : (shiftKey ? "Shift" : "") + key;
  }

  /** Once the deck has changed the slide, fold the last one's answers, and take its controls' keys. */
  function onStep() {
    queueMicrotask(() => {
      fold(".jp-Cell:not(.jp-deck-mod-visible)");
      document.activeElement.blur();
    });
  }

  function fold(cells) {
    for (const answer of document.querySelectorAll(`${cells} details[open]`)) answer.open = false;
  }

  // What JupyterLab asks of a prebuilt extension, written out so that there is nothing to build.
  const plugin = { id: "course-slides:plugin", autoStart: true, activate };
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["course-slides"] = { init() {}, get: async () => () => plugin };
})();
