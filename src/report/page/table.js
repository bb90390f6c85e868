// Builds an element. Strings among the children become text, never markup.
function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child != null));
  return element;
}

function makeOpen(element, open) {
  element.classList.add("opens");
  element.tabIndex = 0;
  element.onclick = open;
  element.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    open();
  };
  return element;
}

// A sortable table that shows a page at a time, and prints whole. A column has a title, a `cell` and a sort `key`.
class Table {
  static PAGE = 50;

  constructor(parent, columns, rows, { open, empty = "None." }) {
    Object.assign(this, { columns, rows, open, empty, shown: rows, page: 0, printing: false });
    this.headers = columns.map((column) =>
      h(
        "th",
        { className: column.style ?? "" },
        column.key && h("button", { className: "screen-only", onclick: () => this.sort(column) }, column.title),
        h("span", { className: column.key ? "print-only" : "" }, column.title), // A printer repeats no buttons.
      ),
    );
    this.body = h("tbody");
    this.table = h("table", {}, h("thead", {}, h("tr", {}, ...this.headers)), this.body);
    this.pager = h("div", { className: "pager" });
    parent.append(this.table, this.pager);
    for (const event of ["beforeprint", "afterprint"]) {
      addEventListener(event, () => {
        this.printing = event === "beforeprint" && !parent.classList.contains("screen-only");
        this.render();
      });
    }
    this.render();
  }

  sort(column) {
    const header = this.headers[this.columns.indexOf(column)];
    const descending = header.ariaSort ? header.ariaSort === "ascending" : column.worstFirst;
    for (const other of this.headers) other.ariaSort = null;
    header.ariaSort = descending ? "descending" : "ascending";
    const words = new Intl.Collator("en", { numeric: true });
    this.rows = [...this.rows].sort((first, second) => {
      const [a, b] = [column.key(first), column.key(second)];
      if (a == null || b == null) return (a == null) - (b == null);
      return (typeof a === "string" ? words.compare(a, b) : a - b) * (descending ? -1 : 1);
    });
    this.filter(this.keep);
  }

  replace(rows) {
    Object.assign(this, { rows, shown: rows, page: Math.max(0, Math.min(this.page, Math.ceil(rows.length / Table.PAGE) - 1)) });
    this.render();
  }

  filter(keep = () => true) {
    Object.assign(this, { keep, shown: this.rows.filter(keep), page: 0 });
    this.render();
  }

  render() {
    const first = this.printing ? 0 : this.page * Table.PAGE;
    const rows = this.printing ? this.shown : this.shown.slice(first, first + Table.PAGE);
    this.body.replaceChildren();
    for (const row of rows) {
      const cells = this.columns.map(({ style = "", cell }) =>
        h("td", { className: style }, this.printing && style === "screen-only" ? null : cell(row)),
      );
      const line = h("tr", {}, ...cells);
      this.body.append(this.open ? makeOpen(line, () => this.open(row, this.shown)) : line);
    }
    this.table.hidden = !rows.length;
    const turn = (label, step, disabled) => h("button", { disabled, onclick: () => ((this.page += step), this.render()) }, label);
    const hidden = this.rows.length - this.shown.length;
    const range = rows.length ? `${first + 1} to ${first + rows.length} of ${this.shown.length}` : hidden ? "None" : this.empty;
    this.pager.hidden = rows.length > 0 && rows.length === this.rows.length;
    this.pager.replaceChildren(hidden ? `${range}, with ${hidden} hidden by the filter` : range);
    if (this.shown.length > Table.PAGE) {
      this.pager.append(turn("Previous", -1, first === 0), turn("Next", 1, first + rows.length === this.shown.length));
    }
  }
}
