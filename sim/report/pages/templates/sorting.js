// A heading sorts its table: lowest first, then highest first, then in the first order again.
(() => {
  const FEWEST_ROWS = 3;
  const MISSING = ["", "–", "unknown"];
  const NUMBER = /((?:(?<![\p{L}\d])[-+−])?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]\d+)?)/u;

  // A cell without its small print, as words and numbers in turn. So 9 comes before 10, in a name too.
  function valueOf(cell) {
    const large = [...(cell?.childNodes ?? [])].filter(node => node.nodeName !== "SMALL");
    const text = large.map(node => node.textContent).join("").trim();
    if (MISSING.includes(text)) return null;
    const pieces = text.replace(/^(≥|≤|at least|at most)\s*/, "").split(NUMBER);
    return pieces.map((piece, at) => at % 2 ? Number(piece.replace("−", "-").replaceAll(",", "")) : piece);
  }

  function compare(one, other) {
    for (let at = 0; at < Math.min(one.length, other.length); at++) {
      const order = at % 2 ? one[at] - other[at] : one[at].localeCompare(other[at]);
      if (order) return order;
    }
    return one.length - other.length;
  }

  function button(content, pressed) {
    const made = Object.assign(document.createElement("button"), {type: "button", onclick: pressed});
    made.append(...content);
    return made;
  }

  function makeSortable(box) {
    const body = box.querySelector("tbody"), rows = [...body.rows];
    if (rows.length < FEWEST_ROWS) return;
    const headings = [...box.querySelectorAll("thead th")];
    const line = Object.assign(document.createElement("p"), {className: "small sorted"});
    const status = document.createElement("span");
    status.setAttribute("role", "status");
    const back = button(["Undo"], () => {
      box.querySelector("[aria-sort] button").focus({preventScroll: true});
      sort(0, 0);
    });

    // `sign` is 1, -1, or 0 for the first order.
    function sort(column, sign) {
      const valued = rows.map(row => ({row, value: valueOf(row.cells[column])}));
      if (sign) valued.sort((a, b) => a.value && b.value ? sign * compare(a.value, b.value) : !a.value - !b.value);
      body.append(...valued.map(each => each.row));
      headings.forEach(heading => heading.removeAttribute("aria-sort"));
      if (sign) headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      status.textContent = sign ? `Sorted with the ${sign > 0 ? "lowest" : "highest"} first. ` : "Press a heading to sort by it.";
      back.hidden = !sign;
    }

    headings.forEach((heading, column) => {
      const next = () => ({ascending: -1, descending: 0})[heading.getAttribute("aria-sort")] ?? 1;
      heading.append(button([...heading.childNodes], () => sort(column, next())));
    });
    line.append(status, back);
    box.before(line);
    sort(0, 0);
  }

  document.querySelectorAll(".table.sortable").forEach(makeSortable);
})();
