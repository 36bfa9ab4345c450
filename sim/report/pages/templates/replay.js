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
      const result = at === last ? [html("br"), html("strong", film.result)] : [];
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
    slider.addEventListener("input", () => show(Number(slider.value)));
    for (const button of root.querySelectorAll("button")) {
      button.addEventListener("click", () => go(button.dataset.go));
    }
    show(0);
    return go;
  }

  const roots = [...document.querySelectorAll(".replay")], players = roots.map(player);

  // The keys go to the replay that has the focus, or else to the first one in view.
  document.addEventListener("keydown", event => {
    const name = KEYS[event.key], focused = roots.findIndex(root => root.contains(event.target));
    if (!name || event.altKey || event.ctrlKey || event.metaKey) return;
    const inView = roots.findIndex(root => {
      const box = root.getBoundingClientRect();
      return box.bottom > innerHeight / 3 && box.top < innerHeight;
    });
    const arrowKey = name === "back" || name === "next";
    const index = focused >= 0 ? focused : arrowKey || roots.length === 1 ? inView : -1;
    if (index < 0) return;
    event.preventDefault();
    players[index](name);
  });
})();
