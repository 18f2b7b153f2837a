/** The table of an image's boxes. Only the rows in view exist, so thousands cost no more than ten. */

import { add, limit, set } from "./dom.js";

const ROW_HEIGHT = 58;

export class Roster {
  #rows = [];
  #selected;

  /** @param {HTMLElement} list @param {(row: any) => void} select */
  constructor(list, select) {
    this.list = list;
    this.list.hidden = true;
    this.sheet = add(list, "div", { role: "presentation" });
    list.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(list);
    list.addEventListener("click", (event) => {
      const index = event.target.closest("[role=option]")?.dataset.index;
      if (index) select(this.#rows[index] === this.#selected ? undefined : this.#rows[index]);
    });
    list.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8, End: Infinity, Home: -Infinity }[event.key];
      if (!step) return;
      event.preventDefault();
      select(this.#rows[limit(this.#rows.indexOf(this.#selected) + step, 0, this.#rows.length - 1)]);
    });
  }

  show(rows, selected) {
    if (rows === this.#rows && selected === this.#selected) return;
    const moved = selected && selected.id !== this.#selected?.id;
    [this.#rows, this.#selected] = [rows, selected];
    this.list.hidden = !rows.length;
    this.sheet.style.height = `${rows.length * ROW_HEIGHT}px`;
    if (moved) {
      const top = rows.indexOf(selected) * ROW_HEIGHT;
      this.list.scrollTop = limit(this.list.scrollTop, top + ROW_HEIGHT - this.list.clientHeight, top);
    }
    this.#draw();
  }

  #draw() {
    const first = Math.max(0, Math.floor(this.list.scrollTop / ROW_HEIGHT) - 2);
    const rows = this.#rows.slice(first, first + Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 12);
    // Elements are reused, so that new data arriving between press and release doesn't swallow a click.
    while (this.sheet.children.length > rows.length) this.sheet.lastChild.remove();
    this.list.removeAttribute("aria-activedescendant");
    rows.forEach((row, offset) => {
      const item = this.sheet.children[offset] ?? this.#newItem();
      const [index, chosen] = [first + offset, row === this.#selected];
      set(item, { id: `row-${index}`, "data-index": index, "aria-selected": chosen });
      set(item, { "aria-posinset": index + 1, "aria-setsize": this.#rows.length });
      Object.assign(item.style, { top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` });
      [row.name, row.detail, row.status, row.sentence].forEach((text, cell) => (item.children[cell].textContent = text));
      item.children[2].className = `ink-${row.ink}`;
      if (chosen) this.list.setAttribute("aria-activedescendant", item.id);
    });
  }

  #newItem() {
    const item = add(this.sheet, "div", { role: "option" });
    for (const tag of ["strong", "span", "strong", "span"]) add(item, tag);
    return item;
  }
}
