/** Mends Streamlit's menus: Tab enters an open one, the focus comes back, and one stays open while it uploads. */

if (!window.iouvizMenus) {
  window.iouvizMenus = true;
  const OVERLAY = "[data-testid=stPopoverBody], [role=menu], [role=dialog], [role=listbox]";
  const SETTLING = 400; // milliseconds for an overlay to go
  const reachable = (control) => control.tabIndex >= 0 && !control.disabled && control.checkVisibility();
  let opener;

  /** The menu's controls follow its button, and lead back to it. */
  const tab = (event) => {
    const menu = document.querySelector("[data-testid=stPopoverBody]");
    if (!menu || opener?.ariaExpanded !== "true") return;
    const controls = [...menu.querySelectorAll("*")].filter(reachable);
    const jumps = event.shiftKey ? [[controls[0], opener]] : [[opener, controls[0]], [controls.at(-1), opener]];
    const to = jumps.find(([from]) => from === event.target)?.[1];
    if (!to) return;
    event.preventDefault();
    to.focus();
  };

  const restore = () => document.activeElement === document.body && opener?.isConnected && opener.focus({ preventScroll: true });

  document.addEventListener("keydown", (event) => {
    const inOverlay = event.target.closest(OVERLAY);
    if (!inOverlay && event.target !== document.body) opener = event.target;
    if (event.key === "Tab") tab(event);
    else if (inOverlay && ["Enter", " ", "Escape"].includes(event.key)) setTimeout(restore, SETTLING);
  }, true);

  /** Closing the menu would drop the file without a word. Its own ✕ still cancels it. */
  const hold = (event) => {
    const menu = document.querySelector("[data-testid=stPopoverBody]:has([data-testid=stFileChipIconSpinner])");
    if (!menu || (event.type === "keydown" ? event.key !== "Escape" : menu.contains(event.target))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["keydown", "pointerdown", "mousedown", "pointerup", "mouseup", "click"]) addEventListener(type, hold, true);
}
