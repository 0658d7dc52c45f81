// An invisible element over each control that is drawn on the canvas, for src/platform/web/controls.rs.
// A screen reader can find and press these.

/* exported controls */
const controls = (() => {
  const layer = page.element("#controls");
  /** @type {Map<string, HTMLElement>} */
  const elements = new Map();
  /** @type {Control[]} */
  let shown = [];
  let shownText = "";
  let wasTyping = false;

  /** @param {Control} control */
  function elementOf({ id, role }) {
    const known = elements.get(id);
    if (known) return known;
    const made = Object.assign(document.createElement("div"), { id: `control-${id}`, role });
    made.addEventListener("click", () => input.report({ press: id }));
    elements.set(id, made);
    return layer.appendChild(made);
  }

  function update() {
    const ids = new Set(shown.map((control) => control.id));
    for (const [id, element] of elements) {
      if (!ids.has(id) && elements.delete(id)) element.remove();
    }
    page.canvas().removeAttribute("aria-activedescendant");
    for (const control of shown) {
      const [element, [left, top, width, height]] = [elementOf(control), control.bounds];
      element.ariaLabel = control.label;
      element.ariaPressed = control.isPressed?.toString() ?? null;
      element.ariaMultiLine = control.isMultiline ? "true" : null;
      if (control.value !== null) element.textContent = control.value;
      element.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
      if (control.hasFocus) page.canvas().setAttribute("aria-activedescendant", element.id);
    }
  }

  // iOS shows its keyboard only to a field that is focused during a touch, so this cannot wait for a
  // frame. This also reopens a keyboard that was dismissed.
  page.canvas().addEventListener("pointerup", ({ clientX: x, clientY: y }) => {
    /** @param {Control} control */
    const isPressed = ({ hasFocus, role, bounds: [left, top, width, height] }) =>
      hasFocus && role === "textbox" && x >= left && x < left + width && y >= top && y < top + height;
    if (!shown.some(isPressed)) return;
    input.setTyping(false);
    input.setTyping(true);
  });

  return {
    /** @param {string} text @param {boolean} isTyping */
    show(text, isTyping) {
      if (text !== shownText) {
        [shownText, shown] = [text, JSON.parse(text)];
        update();
      }
      if (isTyping !== wasTyping) input.setTyping(isTyping);
      wasTyping = isTyping;
    },
  };
})();
