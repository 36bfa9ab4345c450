(() => {
  "use strict";
  const { HAIRLINE, svg, label, shape } = Shapes;
  const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };
  const DASHES = ["none", "6 3", "2 2", "8 3 2 3"];

  function html(tag, ...children) {
    const node = document.createElement(tag);
    node.append(...children);
    return node;
  }

  function scene(film, frame) {
    if (!frame.runs) return html("pre", frame.text);
    const picture = svg("svg", { viewBox: [0, 0, ...frame.box].join(" "), role: "img" });
    picture.setAttribute("aria-label", "The table after this move");
    for (let i = 0; i < frame.runs.length; i += 2) {
      const [first, count] = frame.runs.slice(i, i + 2);
      picture.append(...film.shapes.slice(first, first + count).map(shape));
    }
    return picture;
  }

  const round = value => String(Number(value.toPrecision(4)));

  // Draws the standings once, and returns what moves the marker to a checkpoint.
  function chart(film, holder) {
    const values = film.chart.flatMap(([, row]) => row).filter(value => value !== null);
    if (!holder || !values.length) return () => {};
    const low = Math.min(...values), high = Math.max(...values), end = film.chart.at(-1)[0];
    const x = at => 40 + 252 * at / (end || 1), y = v => 140 - 130 * (v - low) / (high - low || 1);
    const marker = svg("line", { y1: 4, y2: 146, stroke: "#1f2933", ...HAIRLINE });
    const lines = film.seats.map((_, seat) => svg("polyline", {
      points: film.chart.filter(([, row]) => row[seat] !== null).map(([at, row]) => [x(at), y(row[seat])]),
      fill: "none", stroke: film.colours[seat], "stroke-width": 2, "stroke-linejoin": "round",
      "stroke-dasharray": DASHES[seat % DASHES.length],
    }));
    const scale = [low, high].flatMap(value => [
      svg("line", { x1: 40, x2: 292, y1: y(value), y2: y(value), stroke: "#e1e4e8" }),
      label(34, y(value), 11, "#56616d", round(value), "end"),
    ]);
    const ends = [label(40, 156, 11, "#56616d", "start", "start"), label(292, 156, 11, "#56616d", "end", "end")];
    holder.append(svg("svg", { viewBox: "0 0 300 165" }, ...scale, ...ends, marker, ...lines));
    return at => ["x1", "x2"].forEach(name => marker.setAttribute(name, x(at)));
  }

  function seat(film, frame, index) {
    const swatch = html("span"), now = frame.now && frame.now[index];
    swatch.style.background = film.colours[index];
    const standing = frame.now ? `: ${now === null ? "out" : round(now)}` : "";
    return html("li", swatch, `Seat ${index + 1} (${film.seats[index]})${standing}`);
  }

  // Whether a step would be seen: a good strip of the buttons, the words or the picture is on screen.
  function inView(root) {
    const top = root.querySelector(".replay-controls").getBoundingClientRect().top;
    const bottom = root.querySelector(".replay-scene").getBoundingClientRect().bottom;
    return !root.hidden && bottom > 60 && top < innerHeight - 10;
  }

  // Returns what takes a step, by the name of its button.
  function player(root) {
    const part = selector => root.querySelector(selector);
    const film = JSON.parse(part("script").textContent), last = film.frames.length - 1;
    const slider = part("input"), mark = chart(film, part(".replay-chart"));
    const targets = at => ({ first: 0, back: Math.max(at - 1, 0), next: Math.min(at + 1, last), last });
    let shown = 0;

    function show(at) {
      const frame = film.frames[shown = slider.value = at];
      const count = `Move ${frame.move} of ${film.frames[last].move}`;
      const place = html("small", frame.place ? `${count} · ${frame.place}` : count);
      const result = at === last ? [html("br"), html("strong", film.result), ` ${film.why}`] : [];
      part(".replay-words").replaceChildren(place, frame.words, ...result);
      part(".replay-scene").replaceChildren(scene(film, frame));
      part(".replay-seats").replaceChildren(...film.seats.map((_, index) => seat(film, frame, index)));
      for (const button of root.querySelectorAll("button")) {
        button.setAttribute("aria-disabled", targets(at)[button.dataset.go] === at);
      }
      mark(frame.at);
    }

    const go = name => show(targets(shown)[name]);
    slider.max = last;
    // The slider takes keys of its own, also when it has the focus off the screen.
    slider.addEventListener("input", () => show(inView(root) ? Number(slider.value) : shown));
    for (const button of root.querySelectorAll("button")) {
      button.addEventListener("click", () => go(button.dataset.go));
    }
    show(0);
    return go;
  }

  const roots = [...document.querySelectorAll(".replay")], players = new Map();
  const tabs = [...document.querySelectorAll(".replay-tabs button")];
  const variants = document.querySelector(".replay-picker select");
  let current = 0;
  if (!roots.length) return;

  // One replay is shown at a time, with the tabs of its variant. Each is built when first shown.
  function open(index) {
    current = index;
    roots.forEach((root, at) => { root.hidden = at !== index; });
    tabs.forEach((tab, at) => {
      tab.hidden = tab.dataset.variant !== tabs[index].dataset.variant;
      tab.setAttribute("aria-pressed", at === index);
    });
    if (!players.has(index)) players.set(index, player(roots[index]));
  }

  tabs.forEach((tab, at) => tab.addEventListener("click", () => open(at)));
  variants?.addEventListener("change", () => {
    const own = tabs.filter(tab => tab.dataset.variant === variants.value);
    open(tabs.indexOf(own.find(tab => tab.textContent === tabs[current].textContent) ?? own[0]));
  });
  if (variants) variants.selectedIndex = 0;  // a reload may have kept another
  open(0);

  // In a report, Home and End stay the page's own until the replay has the focus.
  document.addEventListener("keydown", event => {
    const name = KEYS[event.key], root = roots[current], focused = root.contains(event.target);
    if (!name || event.altKey || event.ctrlKey || event.metaKey || !inView(root)) return;
    if (!focused && event.target.closest("input, select, textarea")) return;
    if (!focused && root.closest("section") && (name === "first" || name === "last")) return;
    event.preventDefault();
    players.get(current)(name);
  });
})();
